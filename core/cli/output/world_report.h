/* A world's tick, hash, counts and agents, as text or as JSON. */
#ifndef HEX_CLI_OUTPUT_WORLD_REPORT_H
#define HEX_CLI_OUTPUT_WORLD_REPORT_H

#include "cli/command.h"

/* Prints the world's state as --json says, after writing --cells. */
bool hex_print_world(hex_scene *scene, const hex_command_line *line, double seconds, hex_error *error);

#endif
