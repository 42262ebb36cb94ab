/* Runs the daemon and the viewer of `hexworld play`, and starts the daemon again when it dies. */
#ifndef HEX_CLI_SUPERVISOR_SUPERVISOR_H
#define HEX_CLI_SUPERVISOR_SUPERVISOR_H

#include "cli/supervisor/game.h"

/* Returns the exit status once both have ended. `game` is the first; the window may ask for others. `notice`, unless it
 * is empty, is shown in the window. */
int hex_supervise(const hex_command_line *line, char *socket_path, const hex_game *game, const hex_error *notice,
                  hex_error *error);

#endif
