/* Loads a shape's heightmap, model or stamp, and maps a model's colours to blocks. */
#include "scene/shape_files.h"

#include "base/file.h"
#include "base/parse.h"
#include "config/heightmap_keys.h"
#include "config/shape_keys.h"
#include "scene/stamp_csv.h"
#include "scene/stamp_folder.h"

/* The first of the nearest, if it is less than `limit` away; or else HEX_NO_BLOCK. */
static int32_t block_for(const hex_color_map *map, uint32_t color, int32_t limit) {
    int32_t block = HEX_NO_BLOCK;
    for (size_t i = 0; i < map->count; i++) {
        const int32_t distance = hex_color_distance(color, map->items[i].color);
        if (distance < limit) limit = distance, block = map->items[i].block;
    }
    return block;
}

/* Of several blocks that look alike, the one that the colour was exported from. */
static int32_t break_tie(const hex_color_map *map, const hex_registry *registry, int32_t first, const char *name) {
    for (size_t i = 0; first != HEX_NO_BLOCK && name[0] && i < map->count; i++) {
        const hex_block_record *block = &registry->blocks[map->items[i].block];
        if (block->properties.color == registry->blocks[first].properties.color && strcmp(block->name.text, name) == 0)
            return map->items[i].block;
    }
    return first;
}

/* A colour that was exported from a block in some state is that again, unless the shape maps it to another. */
static bool find_state(const hex_color_map *map, const hex_registry *registry, uint32_t color, const char *name,
                       hex_cell *cell) {
    for (size_t i = 0; name[0] && block_for(map, color, 1) == HEX_NO_BLOCK && i < map->count; i++) {
        const hex_block_record *block = &registry->blocks[map->items[i].block];
        if (!block->looks.colors.count || strcmp(block->name.text, name) != 0) continue;
        for (int state = 0; state <= UINT8_MAX; state++) {
            if (hex_color_in_state(&block->looks, block->properties.color, (uint8_t)state) != color) continue;
            *cell = hex_cell_from_bits(block->properties.fresh_);
            cell->state = (uint8_t)state;
            return true;
        }
    }
    return false;
}

static void map_colors(const hex_section *section, const hex_registry *registry, const hex_vox *vox, hex_shape *shape) {
    hex_error unused;
    hex_color_map map = {0};
    hex_read_color_map(&(hex_keys){.section = section, .error = &unused}, registry, &map);
    const int32_t limit = hex_section_get(section, "block") ? 1 : INT32_MAX;
    const uint64_t own = hex_cell_bits(shape->cell);
    for (int index = 0; index < HEX_VOX_COLORS; index++) {
        const int32_t block =
            break_tie(&map, registry, block_for(&map, vox->colors[index], limit), vox->blocks[index].text);
        shape->voxels->cells[index] =
            block == HEX_NO_BLOCK ? own
                                  : (registry->blocks[block].properties.fresh_ & ~shape->named) | (own & shape->named);
        hex_cell shown;
        if (find_state(&map, registry, vox->colors[index], vox->blocks[index].text, &shown))
            shape->voxels->cells[index] = (hex_cell_bits(shown) & ~shape->named) | (own & shape->named);
    }
    free(map.items);
}

static bool load_vox(const hex_bytes *file, const hex_section *section, const hex_world *world, hex_shape *shape,
                     hex_error *error) {
    hex_vox vox;
    const bool sound = hex_vox_read(&vox, file->items, file->count, error);
    if (sound) {
        const hex_point at = shape->low;
        shape->high = (hex_point){at.x + vox.size.x - 1, at.y + vox.size.y - 1, at.z + vox.size.z - 1};
        shape->voxels = hex_voxels_create(&vox, at, &world->grid, shape->top);
        map_colors(section, world->registry, &vox, shape);
    }
    hex_vox_finish(&vox);
    return sound;
}

static bool load_heightmap(const char *name, const hex_bytes *bytes, const hex_section *section, hex_shape *shape,
                           hex_error *error) {
    const hex_heightmap_options options = hex_read_heightmap_keys(&(hex_keys){.section = section, .error = error});
    hex_elevation grid;
    if (hex_elevation_read(&grid, &(hex_elevation_file){name, bytes->items, bytes->count, options.encoding, 0}, error))
        shape->heightmap = hex_heightmap_create(&grid, &options);
    hex_elevation_finish(&grid);
    return shape->heightmap;
}

static char *path_of(const hex_document *document, const hex_entry *entry) {
    return document ? hex_path_from(document, entry, entry->value) : hex_path_join(".", entry->value);
}

bool hex_load_stamp(const hex_document *document, const hex_section *section, const hex_registry *registry,
                    hex_cell_list *cells, hex_error *error) {
    hex_keys keys = {.section = section, .error = error};
    const char *given = hex_key_text(&keys, "stamp");
    char *path = hex_is_stamp_path(given) ? path_of(document, keys.entry) : hex_find_stamp(given, error);
    hex_bytes file = {0};
    const bool sound = path && hex_read_plain_file(path, HEX_MAX_STAMP_BYTES, &file, error) &&
                       hex_stamp_read(&file, registry, cells, error);
    if (!sound && path) hex_error_locate(error, "%s", path);
    free(file.items);
    free(path);
    return hex_keys_check(&keys, sound);
}

/* What the shape names of a cell, be it the block or the heat, takes the place of the stamp's own. */
static bool place_stamp(const hex_document *document, const hex_section *section, const hex_world *world,
                        hex_shape *shape, hex_error *error) {
    hex_cell_list cells = {0};
    const bool sound = hex_load_stamp(document, section, world->registry, &cells, error);
    if (sound) {
        const uint64_t named = hex_section_get(section, "block") ? UINT64_MAX : shape->named;
        hex_place_cells(&cells, (hex_point){0}, &shape->placement);
        for (size_t i = 0; named && i < cells.count; i++)
            cells.items[i].cell = hex_cell_from_bits((hex_cell_bits(cells.items[i].cell) & ~named) |
                                                     (hex_cell_bits(shape->cell) & named));
        hex_shape_take_cells(shape, &cells, &world->grid);
    }
    free(cells.items);
    return sound;
}

bool hex_load_shape_file(const hex_document *document, const hex_section *section, const hex_world *world,
                         hex_shape *shape, hex_error *error) {
    if (shape->kind == HEX_STAMP) return place_stamp(document, section, world, shape, error);
    const bool is_vox = shape->kind == HEX_VOX;
    if (!is_vox && shape->kind != HEX_HEIGHTMAP) return true;
    hex_keys keys = {.section = section, .error = error};
    hex_key_text(&keys, is_vox ? "vox" : "heightmap");
    char *path = path_of(document, keys.entry);
    hex_bytes file = {0};
    const bool sound =
        hex_read_plain_file(path, is_vox ? HEX_MAX_VOX_BYTES : HEX_MAX_ELEVATION_BYTES, &file, error) &&
        (is_vox ? load_vox(&file, section, world, shape, error) : load_heightmap(path, &file, section, shape, error));
    if (!sound) hex_error_locate(error, "%s", path);
    free(file.items);
    free(path);
    return hex_keys_check(&keys, sound);
}
