/* Turns shapes' sections into shapes for one world, and paints them. */
#include "scene/painting.h"

#include "config/shape_keys.h"
#include "scene/shape_files.h"
#include "shapes/picking.h"

static bool find_flood(const hex_section *section, const hex_world *world, hex_shape *shape, hex_error *error) {
    const hex_point size = world->grid.size;
    if (!hex_section_get(section, "box")) {
        shape->low = (hex_point){0};
        shape->high = (hex_point){size.x - 1, size.y - 1, size.z - 1};
    }
    hex_cell_list cells = {0};
    const bool fits = hex_pick_flood(world, shape, &cells);
    for (size_t i = 0; i < cells.count; i++) cells.items[i].cell = shape->cell;
    if (fits) hex_shape_take_cells(shape, &cells, &world->grid);
    free(cells.items);
    hex_keys keys = {.section = section, .error = error};
    hex_key_text(&keys, "flood");
    return hex_keys_check(
        &keys,
        fits || hex_fail(
                    error,
                    "it reaches more than %d cells; close the gap that it leaks by, or give it a box or a higher limit",
                    shape->limit));
}

bool hex_load_shape(const hex_document *document, const hex_section *section, const hex_world *world, hex_shape *shape,
                    hex_error *error) {
    if (!hex_read_shape_keys(section, world->registry, shape, error)) return false;
    const hex_point size = world->grid.size;
    if (shape->kind == HEX_HEIGHTMAP && !hex_section_get(section, "box"))
        shape->high = (hex_point){size.x - 1, size.y - 1, size.z - 1};
    hex_shape_shift(shape, world->seed);
    if (shape->kind == HEX_FLOOD) return find_flood(section, world, shape, error);
    return hex_load_shape_file(document, section, world, shape, error);
}

static bool refuse_lumps(const hex_section *section, hex_error *error) {
    hex_keys keys = {.section = section, .error = error};
    hex_key_text(&keys, "lump");
    return hex_keys_check(&keys, hex_fail(error, "there would be more than %d; lower the density", HEX_MAX_LUMPS));
}

bool hex_paint_shape(hex_world *world, const hex_section *section, hex_shape *shape, uint64_t salt, int64_t *painted,
                     hex_error *error) {
    shape->salt += salt;
    int64_t count = hex_paint(world, shape);
    hex_shape_finish(shape);
    if (painted) *painted = count;
    return count >= 0 || refuse_lumps(section, error);
}

char *hex_shape_warning(const hex_section *section, const hex_shape *shape) {
    const hex_heightmap *map = shape->heightmap;
    if (!map || !hex_heightmap_is_sliver(map, shape->high.y - shape->low.y)) return NULL;
    const hex_entry *entry = hex_section_get(section, "heightmap");
    return hex_format("%s%s%s uses only %.0f to %.0f of 0 to %.0f, so the ground is nearly flat; give range = auto to "
                      "fill the box, or range = 0 %.0f to keep it so",
                      entry->where ? entry->where : "", entry->where ? ": " : "", entry->value, map->lowest,
                      map->highest, map->white, map->white);
}

bool hex_paint_document(hex_world *world, const hex_document *document, hex_texts *warnings, hex_error *error) {
    HEX_ARRAY(hex_shape) waiting = {0};
    bool sound = true;
    for (size_t i = 0; sound && i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        hex_shape shape;
        if (section->kind != HEX_SHAPE_SECTION) continue;
        if (waiting.count && hex_section_get(section, "flood")) { /* which must see the walls that hold it */
            hex_paint_all(world, waiting.items, waiting.count);
            waiting.count = 0;
        }
        sound = hex_load_shape(document, section, world, &shape, error);
        if (sound) *HEX_PUSH(waiting) = shape;
        char *warning = sound && warnings ? hex_shape_warning(section, &shape) : NULL;
        if (warning) hex_texts_add(warnings, warning);
        /* Lumps reach into other columns, and only one file is to be in memory at a time. */
        if (!sound || !(shape.lump || shape.heightmap || shape.voxels)) continue;
        sound = hex_paint_all(world, waiting.items, waiting.count) >= 0 || refuse_lumps(section, error);
        hex_shape_finish(&shape);
        waiting.count = 0;
    }
    if (sound && waiting.count) hex_paint_all(world, waiting.items, waiting.count);
    free(waiting.items);
    return sound;
}
