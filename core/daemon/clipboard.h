/* What was last copied, and what was last put down. All clients share them. */
#ifndef HEX_DAEMON_CLIPBOARD_H
#define HEX_DAEMON_CLIPBOARD_H

#include "shapes/cell_list.h"
#include "world/registry.h"

/* All zero is none. */
typedef struct hex_selected_cells {
    hex_cell_list covered; /* its places, each with the cell that was there before */
    hex_registry *names;   /* owned; those of that time */
    hex_point origin;
} hex_selected_cells;

typedef struct hex_clipboard {
    hex_bytes stamp; /* as text, since the ids of blocks may change */
    hex_selected_cells selection;
} hex_clipboard;

static inline void hex_selected_cells_finish(hex_selected_cells *selection) {
    free(selection->covered.items);
    hex_registry_destroy(selection->names);
    *selection = (hex_selected_cells){0};
}

static inline void hex_clipboard_finish(hex_clipboard *clipboard) {
    free(clipboard->stamp.items);
    hex_selected_cells_finish(&clipboard->selection);
}

#endif
