/* What `play` has its daemon serve. */
#ifndef HEX_CLI_SUPERVISOR_GAME_H
#define HEX_CLI_SUPERVISOR_GAME_H

#include "cli/command.h"

/* It owns its paths. All zero is none. */
typedef struct hex_game {
    char *scene; /* a config, or a world's file */
    char *world; /* the file to keep it in, or null */
    bool trusts, takes_overrides;
} hex_game;

void hex_game_finish(hex_game *game);
hex_game hex_game_copy(const hex_game *game);

/* For a world's file. One of those that `play` keeps goes on in place. Any other is left as it is, and goes on in a new
 * file among those. Finish the game even if this fails. */
bool hex_game_of_stored(hex_game *game, const struct hex_stored_scene *stored, hex_error *error);
/* The same for a config or a world's file that was picked in the window. */
bool hex_game_of_choice(hex_game *game, const hex_command_line *line, const char *path, bool keeps, hex_error *error);

#endif
