/* Opens the scene in a world's file, and asks about its code. */
#include "cli/stored_world.h"

#include <strings.h>
#include <unistd.h>

#include "base/crash_record.h"
#include "base/file.h"
#include "package/stored_scene.h"

static bool can_ask(void) {
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO) && !getenv(HEX_CRASH_RECORD_VARIABLE) &&
           (tcgetpgrp(STDIN_FILENO) < 0 || tcgetpgrp(STDIN_FILENO) == getpgrp());
}

static bool ask(const hex_stored_scene *stored) {
    char *sources = hex_list_sources(&stored->package), answer[16] = "";
    if (!sources) return false;
    fprintf(stderr,
            "%s comes with code: %s\nIt could do anything that you can. You can read it in %s\n"
            "Build and run it? [y/N] ",
            stored->file, sources, stored->folder);
    free(sources);
    const char *word = fgets(answer, sizeof answer, stdin) ? hex_trim(answer) : "";
    return strcasecmp(word, "y") == 0 || strcasecmp(word, "yes") == 0;
}

/* `play --world FILE` names no scene, and the default one would be wrong for any world but its own. */
static void prefer_own_scene(hex_command_line *line) {
    hex_stored_scene stored;
    if (hex_stored_scene_init(&stored, line->world, &(hex_error){""}) &&
        (stored.was_packed ||
         (stored.scene && strcmp(hex_file_name_of(stored.scene), hex_file_name_of(line->found_scene)) != 0))) {
        free(line->found_scene);
        line->scene.path = line->found_scene = hex_copy_text(line->world);
    }
    hex_stored_scene_finish(&stored);
}

bool hex_open_stored_world(hex_command_line *line, bool may_ask, hex_error *error) {
    if (!line->operand_count && line->world) prefer_own_scene(line);
    if (!hex_is_world_file(line->scene.path)) return true;
    line->stored = hex_new(1, sizeof *line->stored);
    if (!hex_stored_scene_init(line->stored, line->scene.path, error)) return false;
    if (!line->trusts && may_ask && can_ask()) line->trusts = ask(line->stored);
    for (size_t i = 0; i < line->stored->notes.count && !getenv(HEX_CRASH_RECORD_VARIABLE); i++) {
        hex_make_printable(line->stored->notes.items[i]);
        fprintf(stderr, "hexworld: warning: %s: %s\n", line->stored->file, line->stored->notes.items[i]);
    }
    hex_stored_scene_apply(line->stored, line->trusts, &line->scene);
    return true;
}

void hex_close_stored_world(hex_command_line *line) {
    if (line->stored) hex_stored_scene_finish(line->stored);
    free(line->stored);
    line->stored = NULL;
}
