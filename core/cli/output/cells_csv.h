/* The file of --cells. */
#ifndef HEX_CLI_OUTPUT_CELLS_CSV_H
#define HEX_CLI_OUTPUT_CELLS_CSV_H

#include <stdio.h>

#include "scene/scene.h"

/* A failure is left in the stream. */
void hex_write_cells(const hex_scene *scene, FILE *file);

#endif
