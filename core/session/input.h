/* All that can change a world from outside, as data. */
#ifndef HEX_SESSION_INPUT_H
#define HEX_SESSION_INPUT_H

#include "scene/scene.h"
#include "shapes/shape.h"

typedef enum hex_input_kind {
    HEX_PAINT_INPUT,
    HEX_WRITE_INPUT,
    HEX_ACT_INPUT,
    HEX_SET_INPUT,
    HEX_OBSERVE_INPUT,
    HEX_RELOAD_INPUT,
    HEX_RESET_INPUT, /* this kind and those after it put another world in the place of the scene's */
    HEX_REWIND_INPUT,
    HEX_UNDO_INPUT,
    HEX_REDO_INPUT
} hex_input_kind;

/* Cells in a row along x. */
typedef struct hex_cell_run {
    hex_point first;
    int32_t length;
} hex_cell_run;
typedef HEX_ARRAY(hex_cell_run) hex_cell_runs;

typedef struct hex_input {
    hex_input_kind kind;
    union {
        struct {
            const hex_section *keys;   /* a shape's */
            uint64_t stroke;           /* those in a row with the same one, unless it is 0, are one step for undo */
            const hex_cell_runs *runs; /* if given, the cells to paint in the place of those that the keys pick */
        } paint;
        struct {
            const hex_cell_edit *edits; /* checked */
            size_t count;
            uint64_t stroke;
            hex_cell *replaced; /* if given, gets the cell that each edit found there */
        } write;
        struct {
            int32_t agent;
            hex_action action;
        } act;
        struct {
            hex_tweaks tweaks; /* owned; all that are to be in force */
            bool drops_dormant;
        } set;
        hex_points observers;   /* owned */
        hex_scene_load *loaded; /* owned */
        struct {
            hex_world *world; /* owned, and so is the config that it was built from */
            hex_document *origin;
            const char *checkpoint;
            int64_t entry; /* the journal's, that led up to it */
        } rewind;
    };
    int64_t result; /* gets how many cells were painted, or whether there was a step to undo or redo */
} hex_input;

#endif
