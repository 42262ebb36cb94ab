/* Chooses the file in which a scene's world is kept. */
#include "cli/supervisor/game.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/kept_worlds.h"
#include "cli/world_search.h"
#include "package/stored_scene.h"

void hex_game_finish(hex_game *game) {
    free(game->scene);
    free(game->world);
    *game = (hex_game){0};
}

hex_game hex_game_copy(const hex_game *game) {
    return (hex_game){hex_copy_text(game->scene), game->world ? hex_copy_text(game->world) : NULL, game->trusts,
                      game->takes_overrides};
}

static char *make_worlds_folder(hex_error *error) {
    char *folder = hex_worlds_folder(error), *within = folder ? hex_format("%s/", folder) : NULL;
    if (folder && !hex_make_folders_for(within)) {
        hex_error_set(error, "cannot make %s: %s; give --world FILE or --unsaved", folder, strerror(errno));
        free(folder);
        folder = NULL;
    }
    free(within);
    return folder;
}

bool hex_game_of_stored(hex_game *game, const hex_stored_scene *stored, hex_error *error) {
    char *worlds = make_worlds_folder(error);
    if (!worlds) return false;
    char *folder = hex_folder_of(stored->file), *stem = hex_plain_stem(stored->file);
    const bool is_own = hex_is_same_file(folder, worlds);
    const bool has_scene = is_own && !stored->was_packed && stored->scene && access(stored->scene, R_OK) == 0;
    game->scene = hex_copy_text(has_scene ? stored->scene : stored->file);
    game->world = is_own && (has_scene || stored->was_packed)
                      ? hex_copy_text(stored->file)
                      : hex_format("%s/%s-%016" PRIx64 HEX_WORLD_EXTENSION, worlds, stem, stored->digest);
    free(stem);
    free(folder);
    free(worlds);
    return true;
}

bool hex_game_of_choice(hex_game *game, const hex_command_line *line, const char *path, bool keeps, hex_error *error) {
    *game = (hex_game){0};
    if (keeps && hex_is_world_file(path)) {
        hex_stored_scene stored;
        const bool done = hex_stored_scene_init(&stored, path, error) && hex_game_of_stored(game, &stored, error);
        hex_stored_scene_finish(&stored);
        return done;
    }
    game->scene = hex_copy_text(path);
    if (!keeps) return true;
    char *folder = make_worlds_folder(error);
    const hex_scene_options options = {.path = path, .policy.install_paths = &line->install_paths};
    if (folder) game->world = hex_find_world(folder, &options, error);
    free(folder);
    return game->world;
}
