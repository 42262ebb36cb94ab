/* The methods that copy, move and keep regions of cells. */
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "config/shape_keys.h"
#include "daemon/methods/call.h"
#include "daemon/report.h"
#include "scene/memory_check.h"
#include "scene/shape_files.h"
#include "scene/stamp_csv.h"
#include "scene/stamp_folder.h"
#include "shapes/picking.h"

enum { MOST_PREVIEWED_RUNS = 16384 };

/* The cells that a call is about. */
typedef struct region {
    hex_shape shape;
    bool is_named; /* else it is the selection */
    bool has_origin;
    hex_point origin;
    hex_cell_list cells;
} region;

static hex_world *world_of(const hex_method_call *call) { return call->daemon->scene->world; }

static bool refuse(const hex_method_call *call) {
    return hex_fail_at(call->keys.error, "%s", call->keys.section->title);
}

static region read_region(hex_method_call *call) {
    region own = {.shape = {.limit = HEX_MAX_LISTED}};
    own.is_named = hex_read_region(&call->keys, &own.shape);
    own.has_origin = hex_key_point(&call->keys, "origin", &own.origin);
    return own;
}

/* A prism or a sphere turns into itself about its own axis. */
static hex_point middle_of(const region *own) {
    hex_point low, high;
    hex_measure_cells(&own->cells, true, &low, &high);
    if (own->shape.kind == HEX_PRISM || own->shape.kind == HEX_SPHERE)
        return (hex_point){own->shape.low.x, low.y, own->shape.low.z};
    return (hex_point){(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
}

/* Call it once all keys are read. */
static bool pick(hex_method_call *call, region *own) {
    const hex_selected_cells *selection = &call->daemon->clipboard.selection;
    hex_keys_require(&call->keys, own->is_named || selection->covered.count,
                     "one of box, prism, sphere and line, since nothing is selected");
    if (!hex_keys_finish(&call->keys)) return false;
    if (own->is_named && !hex_pick_region(world_of(call), &own->shape, &own->cells))
        return hex_fail(call->keys.error, "a region may have at most %d cells", HEX_MAX_LISTED) || refuse(call);
    for (size_t i = 0; !own->is_named && i < selection->covered.count; i++) {
        const hex_point at = selection->covered.items[i].at;
        *HEX_PUSH(own->cells) = (hex_cell_edit){at, hex_world_get(world_of(call), at)};
    }
    if (!own->cells.count) return hex_fail(call->keys.error, "the region lies outside the world") || refuse(call);
    if (!own->has_origin) own->origin = own->is_named ? middle_of(own) : selection->origin;
    return true;
}

static json_t *summary_json(const hex_cell_list *cells, hex_point origin) {
    hex_point low, high;
    const size_t count = hex_measure_cells(cells, false, &low, &high);
    json_t *box = count ? json_pack("[i, i, i, i, i, i]", low.x, low.y, low.z, high.x, high.y, high.z) : json_null();
    return json_pack("{s:o, s:I, s:o}", "origin", hex_point_json(origin), "cells", (json_int_t)count, "box", box);
}

static bool write_stamp(const hex_method_call *call, const region *own, hex_bytes *text) {
    hex_cell_list cells = {hex_copy(own->cells.items, own->cells.count * sizeof *cells.items), own->cells.count, 0};
    hex_place_cells(&cells, own->origin, &(hex_placement){.air = true});
    const bool done = hex_stamp_write(&cells, world_of(call)->registry, text, call->keys.error);
    free(cells.items);
    return done || refuse(call);
}

/* Lists the edits that take a region's cells away, and its air only with `air`. */
static void vacate(const hex_method_call *call, const region *own, bool air, hex_cell_list *edits) {
    const hex_selected_cells *selection = &call->daemon->clipboard.selection;
    const hex_registry *registry = world_of(call)->registry;
    const hex_cell fresh = hex_cell_from_bits(registry->blocks[HEX_AIR].properties.fresh_);
    const bool uncovers = !own->is_named && hex_registry_same_names(selection->names, registry);
    /* Backward, since a stamp's file may have a place twice. */
    for (size_t i = own->cells.count; i-- > 0;)
        if (uncovers)
            *HEX_PUSH(*edits) = selection->covered.items[i];
        else if (air || own->cells.items[i].cell.block != HEX_AIR)
            *HEX_PUSH(*edits) = (hex_cell_edit){own->cells.items[i].at, fresh};
}

static bool check_memory(const hex_method_call *call, const hex_cell_list *edits) {
    hex_shape shape = {.kind = HEX_STAMP, .density = HEX_ONE, .replace = HEX_NO_BLOCK, .on = HEX_NO_BLOCK};
    hex_shape_take_cells(&shape, edits, &world_of(call)->grid);
    const bool fits = hex_check_paint(world_of(call), &shape, call->keys.error);
    hex_shape_finish(&shape);
    return fits;
}

/* Makes the edits and puts down the cells, as one step, and selects those. It takes the summary. */
static bool put_down(const hex_method_call *call, hex_cell_list *edits, const hex_cell_list *cells, hex_point origin,
                     json_t *summary) {
    const size_t first = edits->count;
    for (size_t i = 0; i < cells->count; i++) *HEX_PUSH(*edits) = cells->items[i];
    hex_cell *replaced = hex_new(edits->count + 1, sizeof *replaced);
    const hex_input input = {HEX_WRITE_INPUT, .write = {edits->items, edits->count, hex_stroke_of(call), replaced}};
    const bool done = check_memory(call, edits) && hex_apply_and_tell(call, input, summary);
    if (done) {
        hex_selected_cells *selection = &call->daemon->clipboard.selection;
        hex_selected_cells_finish(selection);
        *selection = (hex_selected_cells){.names = hex_registry_copy(world_of(call)->registry), .origin = origin};
        for (size_t i = first; i < edits->count; i++)
            *HEX_PUSH(selection->covered) = (hex_cell_edit){edits->items[i].at, replaced[i]};
    }
    json_decref(summary);
    free(replaced);
    return done;
}

static bool copy(hex_method_call *call, bool cuts) {
    region own = read_region(call);
    if (cuts) hex_key_text(&call->keys, "stroke");
    hex_bytes text = {0};
    hex_cell_list edits = {0};
    bool done = pick(call, &own) && write_stamp(call, &own, &text);
    if (done && cuts) {
        vacate(call, &own, false, &edits);
        done = put_down(call, &edits, &(hex_cell_list){0}, own.origin, summary_json(&own.cells, own.origin));
    } else if (done) {
        hex_answer(call, summary_json(&own.cells, own.origin));
    }
    hex_bytes *kept = &call->daemon->clipboard.stamp;
    free(done ? kept->items : text.items);
    if (done) *kept = text;
    free(edits.items);
    free(own.cells.items);
    return done;
}

bool hex_copy_method(hex_method_call *call) { return copy(call, false); }
bool hex_cut_method(hex_method_call *call) { return copy(call, true); }

static void drop_outside(hex_cell_list *cells, const hex_grid *grid) {
    size_t kept = 0;
    for (size_t i = 0; i < cells->count; i++)
        if (hex_grid_holds(grid, cells->items[i].at)) cells->items[kept++] = cells->items[i];
    cells->count = kept;
}

bool hex_move_method(hex_method_call *call) {
    region own = read_region(call);
    hex_placement placement = {0};
    const bool travels = hex_key_point(&call->keys, "to", &placement.at);
    hex_read_orientation(&call->keys, &placement);
    hex_key_text(&call->keys, "stroke");
    hex_cell_list edits = {0};
    bool done = pick(call, &own);
    if (done) {
        if (!travels) placement.at = own.origin;
        vacate(call, &own, placement.air, &edits);
        hex_place_cells(&own.cells, own.origin, &placement);
        const size_t count = own.cells.count;
        drop_outside(&own.cells, &world_of(call)->grid);
        done = own.cells.count == count
                   ? put_down(call, &edits, &own.cells, placement.at, summary_json(&own.cells, placement.at))
                   : hex_fail(call->keys.error, "move: %zu cells would leave the world; move it away from the edge",
                              count - own.cells.count);
    }
    free(edits.items);
    free(own.cells.items);
    return done;
}

/* Reads the keys of a `paste`, and lists what it would put down. */
static bool place_stamp(hex_method_call *call, hex_point *origin, hex_cell_list *cells) {
    const hex_bytes *copied = &call->daemon->clipboard.stamp;
    const hex_world *world = world_of(call);
    hex_placement placement = {0};
    const bool has_place = hex_key_point(&call->keys, "at", &placement.at);
    const bool is_kept = hex_key_text(&call->keys, "stamp");
    hex_read_orientation(&call->keys, &placement);
    hex_key_text(&call->keys, "stroke");
    hex_keys_require(&call->keys, has_place, "at = X Y Z");
    hex_keys_require(&call->keys, is_kept || copied->count, "a kept stamp's name, since nothing has been copied");
    if (!hex_keys_finish(&call->keys)) return false;
    if (is_kept && !hex_load_stamp(NULL, call->keys.section, world->registry, cells, call->keys.error)) return false;
    if (!is_kept && !hex_stamp_read(copied, world->registry, cells, call->keys.error))
        return hex_fail_at(call->keys.error, "%s: the clipboard", call->keys.section->title);
    hex_place_cells(cells, (hex_point){0}, &placement);
    drop_outside(cells, &world->grid);
    *origin = placement.at;
    return true;
}

bool hex_paste_method(hex_method_call *call) {
    hex_cell_list cells = {0}, edits = {0};
    hex_point origin = {0};
    const bool done =
        place_stamp(call, &origin, &cells) && put_down(call, &edits, &cells, origin, summary_json(&cells, origin));
    free(cells.items);
    free(edits.items);
    return done;
}

static int by_place(const void *left, const void *right) {
    const hex_point a = ((const hex_cell_edit *)left)->at, b = ((const hex_cell_edit *)right)->at;
    return a.y != b.y ? a.y - b.y : a.z != b.z ? a.z - b.z : a.x - b.x;
}

/* It sorts the cells, and keeps only their blocks. */
static json_t *preview_json(hex_cell_list *cells, const hex_registry *registry) {
    json_t *runs = json_array(), *blocks = json_array();
    bool *seen = hex_new((size_t)registry->block_count, sizeof *seen);
    for (size_t i = 0; i < cells->count; i++) cells->items[i].cell = (hex_cell){.block = cells->items[i].cell.block};
    if (cells->count) qsort(cells->items, cells->count, sizeof *cells->items, by_place);
    size_t count = 0;
    for (size_t i = 0, length = 0; i < cells->count; i += length) {
        const hex_cell_edit first = cells->items[i];
        length = hex_run_length(cells, i);
        if (!seen[first.cell.block])
            json_array_append_new(blocks, json_string(registry->blocks[first.cell.block].name.text));
        seen[first.cell.block] = true;
        if (++count > MOST_PREVIEWED_RUNS) continue;
        const int32_t run[] = {first.at.x, first.at.y, first.at.z, (int32_t)length, first.cell.block};
        for (size_t k = 0; k < HEX_COUNT(run); k++) json_array_append_new(runs, json_integer(run[k]));
    }
    json_t *result = json_pack("{s:o, s:O?}", "blocks", blocks, "runs", count > MOST_PREVIEWED_RUNS ? NULL : runs);
    json_decref(runs);
    free(seen);
    return result;
}

bool hex_stamp_method(hex_method_call *call) {
    hex_cell_list cells = {0};
    hex_point origin = {0};
    const bool done = place_stamp(call, &origin, &cells);
    if (done) {
        json_t *result = summary_json(&cells, origin);
        json_object_update_new(result, preview_json(&cells, world_of(call)->registry));
        hex_answer(call, result);
    }
    free(cells.items);
    return done;
}

static json_t *stamp_json(const char *path) {
    char *name = hex_stem_of(hex_file_name_of(path));
    json_t *result = json_pack("{s:s, s:o}", "name", name, "file", hex_report_text(path));
    free(name);
    return result;
}

bool hex_stamps_method(hex_method_call *call) {
    hex_texts names = {0};
    hex_list_stamps(&names);
    json_t *result = json_array();
    for (size_t i = 0; i < names.count; i++) {
        char *path = hex_stamp_file(names.items[i], call->keys.error);
        if (path) json_array_append_new(result, stamp_json(path));
        free(path);
    }
    hex_texts_finish(&names);
    return hex_answer(call, result);
}

/* Call it once all other keys are read. The path is null only if the keys have failed. */
static char *read_name(hex_keys *keys, char *(*find)(const char *name, hex_error *error)) {
    const char *name = hex_key_text(keys, "name");
    char *path = name && !keys->failed ? find(name, keys->error) : NULL;
    if (name && !keys->failed) hex_keys_check(keys, path);
    hex_keys_require(keys, name, "a name");
    return path;
}

bool hex_save_stamp_method(hex_method_call *call) {
    const hex_bytes *copied = &call->daemon->clipboard.stamp;
    region own = read_region(call);
    char *path = read_name(&call->keys, hex_stamp_file);
    hex_keys_require(&call->keys, own.is_named || copied->count,
                     "one of box, prism, sphere and line, since nothing has been copied");
    hex_bytes text = {0};
    bool done = own.is_named ? pick(call, &own) && write_stamp(call, &own, &text)
                             : hex_keys_finish(&call->keys) &&
                                   (hex_stamp_read(copied, world_of(call)->registry, &own.cells, call->keys.error) ||
                                    refuse(call));
    done = done && (hex_save_stamp(path, own.is_named ? &text : copied, call->keys.error) || refuse(call));
    if (done) {
        hex_point low, high;
        json_t *result = stamp_json(path);
        json_object_set_new(result, "cells",
                            json_integer((json_int_t)hex_measure_cells(&own.cells, false, &low, &high)));
        hex_answer(call, result);
    }
    free(own.cells.items);
    free(text.items);
    free(path);
    return done;
}

bool hex_delete_stamp_method(hex_method_call *call) {
    char *path = read_name(&call->keys, hex_find_stamp);
    const bool done = hex_keys_finish(&call->keys) && path &&
                      (unlink(path) == 0 || hex_fail(call->keys.error, "%s: %s", path, strerror(errno)));
    if (done) hex_answer(call, stamp_json(path));
    free(path);
    return done;
}
