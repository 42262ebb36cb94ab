/* Turns shapes' sections into shapes for one world, and paints them. */
#include "scene/painting.h"

#include "config/shape_keys.h"
#include "scene/shape_files.h"

bool hex_load_shape(const hex_document *document, const hex_section *section, const hex_world *world, hex_shape *shape,
                    hex_error *error) {
    if (!hex_read_shape_keys(section, world->registry, shape, error)) return false;
    const hex_point size = world->grid.size;
    if (shape->kind == HEX_HEIGHTMAP && !hex_section_get(section, "box"))
        shape->high = (hex_point){size.x - 1, size.y - 1, size.z - 1};
    hex_shape_shift(shape, world->seed);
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

bool hex_paint_document(hex_world *world, const hex_document *document, hex_error *error) {
    HEX_ARRAY(hex_shape) waiting = {0};
    bool sound = true;
    for (size_t i = 0; sound && i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        hex_shape shape;
        if (section->kind != HEX_SHAPE_SECTION) continue;
        sound = hex_load_shape(document, section, world, &shape, error);
        if (sound) *HEX_PUSH(waiting) = shape;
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
