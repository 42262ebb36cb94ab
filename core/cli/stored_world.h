/* Lets a command take a world's file in the place of a config. */
#ifndef HEX_CLI_STORED_WORLD_H
#define HEX_CLI_STORED_WORLD_H

#include "cli/command.h"

/* If the line's scene is a world's file, this makes the line open the scene that is stored there. At a terminal it asks
 * whether to trust any code, if the command can run it. */
bool hex_open_stored_world(hex_command_line *line, bool may_ask, hex_error *error);
void hex_close_stored_world(hex_command_line *line);

#endif
