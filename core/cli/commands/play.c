/* `hexworld play`: finds the file of a scene's world, and runs a daemon and a viewer on it. */
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/kept_worlds.h"
#include "cli/shared_options.h"
#include "cli/supervisor/supervisor.h"
#include "cli/world_search.h"
#include "wire/socket.h"

typedef struct play_arguments {
    hex_command_line line;
    bool unsaved;
} play_arguments;

static bool is_listening(const char *socket_path) {
    hex_error unused;
    int file = hex_socket_connect(socket_path, &unused);
    return file >= 0 && close(file) == 0;
}

static bool has_display(void) {
    static const char *const variables[] = {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"};
    for (size_t i = 0; i < HEX_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && value[0]) return true;
    }
    return false;
}

static bool check_ready(const char *config, const char *viewer, const char *socket_path, hex_error *error) {
    if (access(config, R_OK) != 0) return hex_fail(error, "%s: %s", config, strerror(errno));
    if (!has_display())
        return hex_fail(error, "there is no display to open a window on; set DISPLAY, or use `hexworld run`");
    if (access(viewer, X_OK) != 0) return hex_fail(error, "%s: %s; was the viewer built?", viewer, strerror(errno));
    return !is_listening(socket_path) ||
           hex_fail(error, "%s: another daemon is listening there; end it, or give another --socket", socket_path);
}

/* Null, with a warning, if there is no folder for it. */
static char *default_world(const hex_scene_options *scene, hex_error *notice) {
    hex_error cause;
    char *folder = hex_worlds_folder(&cause), *within = folder ? hex_format("%s/", folder) : NULL;
    const bool has_folder =
        folder && (hex_make_folders_for(within) || hex_fail(&cause, "cannot make %s: %s", folder, strerror(errno)));
    char *path = has_folder ? hex_find_world(folder, scene, notice) : NULL;
    if (!path) hex_error_set(notice, "warning: %s; the world is not kept unless you give --world FILE", cause.text);
    free(within);
    free(folder);
    return path;
}

/* The user never named that file, so must be told how to do without it. */
static void advise_on(const char *world, hex_error *error) {
    const hex_error cause = *error;
    if (strncmp(cause.text, world, strlen(world)) != 0 || strstr(cause.text, "was not saved")) return;
    hex_error_set(error, "%s%s", cause.text,
                  strstr(cause.text, "--world")
                      ? " FILE or --unsaved"
                      : "; move that file away to start afresh, or give --world FILE or --unsaved");
}

static int play(const hex_command_line *line, hex_error *error) {
    const play_arguments *arguments = (const play_arguments *)line;
    if (arguments->unsaved && line->world) {
        hex_error_set(error, "takes --world or --unsaved, but not both");
        return HEX_EXIT_MISUSED;
    }
    char *socket_path = hex_socket_path(line->socket, error);
    hex_game game = {.trusts = line->trusts, .takes_overrides = true};
    int status = HEX_EXIT_FAILED;
    if (socket_path && check_ready(line->scene.path, line->install_paths.viewer, socket_path, error)) {
        hex_error notice = {""};
        if (line->world)
            game.world = hex_copy_text(line->world);
        else if (!arguments->unsaved && line->stored)
            hex_game_of_stored(&game, line->stored, &notice);
        else if (!arguments->unsaved)
            game.world = default_world(&line->scene, &notice);
        if (!game.scene) game.scene = hex_copy_text(line->found_scene);
        hex_make_printable(notice.text);
        if (notice.text[0]) fprintf(stderr, "hexworld: %s\n", notice.text);
        status = hex_supervise(line, socket_path, &game, &notice, error);
    }
    if (game.world && !line->world) advise_on(game.world, error);
    hex_game_finish(&game);
    free(socket_path);
    return status;
}

static const hex_option option_table[] = {
    HEX_SOCKET_OPTION,
    HEX_PAUSED_OPTION,
    HEX_WORLD_OPTION,
    {"unsaved", NULL, "build the world anew, and keep it in no file", HEX_STORE_IN(play_arguments, unsaved)},
    HEX_SET_OPTION,
    HEX_TRUST_OPTION,
    {0},
};

static const play_arguments defaults = {0};

const hex_command hex_play_command = {
    .syntax =
        {.name = "play",
         .summary = "start a daemon and a viewer",
         .usage = "[CONFIG] [OPTION]...",
         .description =
             "Starts a daemon and a viewer, and ends both when the window closes. The default config is the island. "
             "Each scene's world is kept under ~/.local/share/hexworld, and goes on where it was left, even if the "
             "scene has moved; `hexworld worlds` lists them. A daemon that dies is started again." HEX_SCENE_HELP
                 HEX_STORED_HELP,
         .options = option_table,
         .operands.files = HEX_SCENE_PATTERNS " *.hexworld"},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .most_operands = 1,
    .expected = "at most one config file",
    .takes_scene = true,
    .takes_world = true,
    .run = play,
};
