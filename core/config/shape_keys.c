/* Reads a shape's keys. */
#include "config/shape_keys.h"

#include "base/parse.h"
#include "config/heightmap_keys.h"

/* By kind. */
static const char *const form_keys[] = {"box",       "prism", "sphere", "line", "terrain",
                                        "heightmap", "vox",   "stamp",  "flood"};

bool hex_find_block(const hex_registry *registry, const char *name, int32_t *block, hex_error *error) {
    *block = hex_registry_block(registry, name);
    if (*block == HEX_OUTSIDE) return hex_fail(error, "\"outside\" lies only beyond the world's edge");
    if (*block != HEX_NO_BLOCK) return true;
    hex_name checked;
    if (!hex_name_init(&checked, name, error)) return false;
    hex_guess guess = hex_registry_guess_block(registry, name);
    if (guess.advice[0]) return hex_fail(error, "no block is named \"%s\"%s", name, guess.advice);
    return hex_fail(error, "no block is named \"%s\"; add [rule.%s] or [block.%s] to the config", name, name, name);
}

bool hex_find_impurity(const hex_registry *registry, const char *name, int32_t *impurity, hex_error *error) {
    hex_name checked;
    if (!hex_name_init(&checked, name, error)) return false;
    *impurity = hex_registry_impurity(registry, checked.text);
    if (*impurity) return true;
    hex_guess guess = {.typed = checked.text};
    for (int i = 1; i <= HEX_MAX_IMPURITIES; i++) hex_guess_offer(&guess, registry->impurities[i].name.text);
    return hex_fail(error, "no impurity is named \"%s\"%s", checked.text,
                    guess.advice[0] ? guess.advice : "; give it an [impurity.NAME] section");
}

static bool read_block(hex_keys *keys, const char *key, const hex_registry *registry, int32_t *block) {
    const char *name = hex_key_text(keys, key);
    *block = HEX_NO_BLOCK;
    return name && hex_keys_check(keys, hex_find_block(registry, name, block, keys->error));
}

static bool parse_impurity(const hex_registry *registry, const char *text, hex_cell *cell, hex_error *error) {
    hex_name name;
    int32_t ratio = 0, id = 0;
    if (!hex_parse_impurity(text, &name, &ratio, error) || !hex_find_impurity(registry, name.text, &id, error))
        return false;
    cell->impurity = ratio ? id & 15 : 0;
    cell->ratio = ratio & 15;
    return true;
}

/* False if it paints nothing. Without a block, it paints only the fields that it names. */
static bool read_cell(hex_keys *keys, const hex_registry *registry, hex_shape *shape) {
    int32_t block = 0, value = 0;
    hex_cell *cell = &shape->cell, kept = hex_cell_from_bits(UINT64_MAX);
    bool has_block = read_block(keys, "block", registry, &block);
    if (has_block) *cell = hex_cell_from_bits(registry->blocks[block].properties.fresh_);
    if (hex_key_integer(keys, "heat", 0, HEX_MAX_HEAT, &value)) cell->heat = (int8_t)value, kept.heat = kept.spare = 0;
    if (hex_key_integer(keys, "state", 0, UINT8_MAX, &value)) cell->state = (uint8_t)value, kept.state = 0;
    const char *impurity = hex_key_text(keys, "impurity");
    if (impurity && hex_keys_check(keys, parse_impurity(registry, impurity, cell, keys->error)))
        kept.impurity = kept.ratio = 0;
    shape->named = ~hex_cell_bits(kept);
    shape->kept = has_block ? 0 : hex_cell_bits(kept);
    return shape->kept != UINT64_MAX;
}

static bool set_geometry(hex_shape *shape, hex_shape_kind kind, const int32_t *n, hex_error *error) {
    shape->kind = kind;
    if (kind != HEX_PRISM && kind != HEX_SPHERE) {
        shape->low = (hex_point){HEX_MIN(n[0], n[3]), HEX_MIN(n[1], n[4]), HEX_MIN(n[2], n[5])};
        shape->high = (hex_point){HEX_MAX(n[0], n[3]), HEX_MAX(n[1], n[4]), HEX_MAX(n[2], n[5])};
        shape->points[0] = (hex_point){n[0], n[1], n[2]};
        shape->points[1] = (hex_point){n[3], n[4], n[5]};
        shape->radius = n[6];
        return n[6] >= 0 || hex_fail(error, "the radius is %d; use 0 or more", n[6]);
    }
    shape->low = shape->high = (hex_point){n[0], n[1], n[2]};
    shape->radius = n[3];
    if (n[3] < 0) return hex_fail(error, "the radius is %d; use 0 or more", n[3]);
    if (kind == HEX_SPHERE) return true;
    shape->high.y += n[4] - 1;
    return n[4] > 0 || hex_fail(error, "the height is %d; use 1 or more", n[4]);
}

static bool read_geometry(hex_keys *keys, hex_shape_kind last, hex_shape *shape) {
    static const struct {
        const char *meaning;
        int count;
    } kinds[] = {[HEX_BOX] = {"x y z of two corners", 6},
                 [HEX_PRISM] = {"x y z of the middle of its base, radius, height", 5},
                 [HEX_SPHERE] = {"x y z of its centre, radius", 4},
                 [HEX_LINE] = {"x y z of each end, radius", 7},
                 [HEX_TERRAIN] = {"x y z of two corners", 6}};
    bool given = false;
    for (hex_shape_kind kind = HEX_BOX; kind <= last; kind++) {
        int32_t numbers[7] = {0};
        if (!hex_key_integers(keys, form_keys[kind], kinds[kind].count, kinds[kind].meaning, numbers)) continue;
        hex_keys_check(keys, given ? hex_fail(keys->error, "the shape is already a %s", form_keys[shape->kind])
                                   : set_geometry(shape, kind, numbers, keys->error));
        given = true;
    }
    return given;
}

bool hex_read_region(hex_keys *keys, hex_shape *shape) { return read_geometry(keys, HEX_LINE, shape); }

bool hex_key_point(hex_keys *keys, const char *key, hex_point *point) {
    int32_t n[3];
    const bool given = hex_key_integers(keys, key, 3, "x y z", n);
    if (given) *point = (hex_point){n[0], n[1], n[2]};
    return given;
}

void hex_read_orientation(hex_keys *keys, hex_placement *placement) {
    enum { MOST_SIXTHS = 1000000 };
    int32_t mirror = HEX_NO_MIRROR, turn = 0;
    hex_key_choice(keys, "mirror", (const char *[]){"none", "x", "y", "z", NULL}, &mirror);
    hex_key_integer(keys, "turn", -MOST_SIXTHS, MOST_SIXTHS, &turn);
    hex_key_boolean(keys, "air", &placement->air);
    placement->mirror = (hex_mirror)mirror;
    placement->turn = (turn % HEX_SIDES + HEX_SIDES) % HEX_SIDES;
}

static bool check_opening(const hex_shape *shape, hex_error *error) {
    if (!shape->open) return true;
    if (!shape->hollow) return hex_fail(error, "is for a hollow shape; add hollow = 1");
    if (shape->kind == HEX_SPHERE) return hex_fail(error, "a sphere has no lid; paint air where it is to be open");
    if (shape->kind != HEX_LINE) return true;
    if (shape->open == HEX_OPEN_TOP) return hex_fail(error, "a line has no lid; use open = ends");
    return shape->radius >= shape->hollow ||
           hex_fail(error, "a pipe with this wall needs a radius of %d or more", shape->hollow);
}

static void read_hollow(hex_keys *keys, const hex_registry *registry, hex_shape *shape) {
    int32_t open = HEX_CLOSED, inside = 0;
    if (hex_key_integer(keys, "hollow", 0, HEX_MAX_SIDE, &shape->hollow))
        hex_keys_check(keys, !shape->hollow || shape->kind <= HEX_LINE ||
                                 hex_fail(keys->error, "is for a box, a prism, a sphere or a line"));
    if (hex_key_choice(keys, "open", (const char *[]){"none", "top", "ends", NULL}, &open)) {
        shape->open = (hex_opening)open;
        hex_keys_check(keys, check_opening(shape, keys->error));
    }
    shape->fills = read_block(keys, "inside", registry, &inside);
    if (!shape->fills) return;
    shape->inside = hex_cell_from_bits(registry->blocks[inside].properties.fresh_);
    hex_keys_check(keys,
                   (shape->hollow && !shape->lump) || hex_fail(keys->error, "is for a hollow shape with no lumps"));
}

/* Whether the key is there. A box bounds it. */
static bool read_flood(hex_keys *keys, bool has_geometry, hex_shape *shape) {
    if (!hex_key_point(keys, "flood", shape->points)) return false;
    hex_keys_check(
        keys, !has_geometry || shape->kind == HEX_BOX ||
                  hex_fail(keys->error, "the shape is already a %s; bound a flood with a box", form_keys[shape->kind]));
    shape->kind = HEX_FLOOD;
    shape->limit = 1000000;
    hex_key_integer(keys, "limit", 1, HEX_MAX_LISTED, &shape->limit);
    return true;
}

static void read_terrain(hex_keys *keys, hex_terrain *terrain) {
    *terrain = (hex_terrain){.scale = 32, .roughness = HEX_FRACTION(0.5)};
    hex_key_seed(keys, "seed", &terrain->seed);
    hex_key_integer(keys, "scale", 1, HEX_MAX_SIDE, &terrain->scale);
    hex_key_decimal(keys, "roughness", 0, HEX_ONE, &terrain->roughness);
    hex_key_boolean(keys, "island", &terrain->island);
    hex_key_integer(keys, "valley", 0, HEX_MAX_SIDE, &terrain->valley);
}

/* Whether the key is there. A heightmap may have a box too. */
static bool read_file_form(hex_keys *keys, hex_shape_kind kind, bool has_geometry, hex_shape *shape) {
    const char *key = form_keys[kind], *path = hex_key_text(keys, key);
    if (!path) return false;
    const bool fits = !has_geometry || (kind == HEX_HEIGHTMAP && shape->kind == HEX_BOX);
    if (!fits)
        hex_keys_check(keys, hex_fail(keys->error, "the shape is already a %s; place a %s with %s",
                                      form_keys[shape->kind], key, kind == HEX_HEIGHTMAP ? "a box" : "at = X Y Z"));
    else if (!path[0])
        hex_keys_check(keys, hex_fail(keys->error, "needs the name of a file"));
    shape->kind = kind;
    return true;
}

static bool parse_own_colors(const hex_registry *registry, const char *text, hex_color_map *map, hex_error *error) {
    char *copy = hex_copy_text(text), *rest = copy;
    const char *name = hex_next_word(&rest);
    bool sound = name || hex_fail(error, "needs the names of blocks, as in colors = earth wood");
    for (int32_t block = 0; sound && name; name = hex_next_word(&rest)) {
        sound = map->count < HEX_NO_BLOCK ? hex_find_block(registry, name, &block, error)
                                          : hex_fail(error, "names more than %d blocks", HEX_NO_BLOCK);
        if (sound) *HEX_PUSH(*map) = (hex_color_mapping){registry->blocks[block].properties.color, block};
    }
    free(copy);
    return sound;
}

void hex_read_color_map(hex_keys *keys, const hex_registry *registry, hex_color_map *map) {
    for (size_t i = 0; i < keys->section->entries.count; i++) {
        const char *key = keys->section->entries.items[i].key;
        const char *name = strncmp(key, HEX_COLOR_KEY, strlen(HEX_COLOR_KEY)) == 0 ? hex_key_text(keys, key) : NULL;
        hex_color_mapping mapping;
        if (name && hex_keys_check(keys, hex_parse_color(key + strlen(HEX_COLOR_KEY), &mapping.color, keys->error) &&
                                             hex_find_block(registry, name, &mapping.block, keys->error)))
            *HEX_PUSH(*map) = mapping;
    }
    const char *list = hex_key_text(keys, "colors");
    if (list) hex_keys_check(keys, parse_own_colors(registry, list, map, keys->error));
}

/* Whether it maps colours to blocks. */
static bool read_vox(hex_keys *keys, const hex_registry *registry, hex_shape *shape) {
    int32_t at[3];
    if (hex_key_integers(keys, "at", 3, "x y z of its lowest corner", at))
        shape->low = (hex_point){at[0], at[1], at[2]};
    hex_color_map map = {0};
    hex_read_color_map(keys, registry, &map);
    free(map.items);
    if (map.count) shape->kept = 0;
    return map.count;
}

static void read_shift(hex_keys *keys, hex_shape *shape) {
    int32_t n[3] = {0};
    const bool shifts = hex_key_integers(keys, "shift", 3, "the most cells along x, y and z", n);
    for (int axis = 0; shifts && !keys->failed && axis < 3; axis++)
        hex_keys_check(keys, (n[axis] >= 0 && n[axis] <= HEX_MAX_SIDE) ||
                                 hex_fail(keys->error, "it goes either way, so use 0 to %d", HEX_MAX_SIDE));
    shape->shift = (hex_point){n[0], n[1], n[2]};
    hex_name group = keys->section->name;
    const char *text = hex_key_text(keys, "group");
    if (text)
        hex_keys_check(keys, shifts ? hex_label_init(&group, text, keys->error)
                                    : hex_fail(keys->error, "is for shapes with a shift, such as shift = 8 0 8"));
    shape->group = hex_name_hash(group.text);
}

bool hex_read_shape_keys(const hex_section *section, const hex_registry *registry, hex_shape *shape, hex_error *error) {
    hex_keys keys = {.section = section, .error = error};
    *shape = (hex_shape){.density = HEX_ONE, .salt = hex_name_hash(section->name.text)};
    bool has_block = read_cell(&keys, registry, shape), has_geometry = read_geometry(&keys, HEX_TERRAIN, shape);
    for (hex_shape_kind kind = HEX_HEIGHTMAP; kind <= HEX_STAMP; kind++)
        has_geometry |= read_file_form(&keys, kind, has_geometry, shape);
    has_geometry |= read_flood(&keys, has_geometry, shape);
    if (shape->kind == HEX_STAMP) {
        hex_key_point(&keys, "at", &shape->placement.at);
        hex_read_orientation(&keys, &shape->placement);
        shape->kept = 0;
        has_block = true;
    }
    if (shape->kind == HEX_VOX) has_block |= read_vox(&keys, registry, shape);
    if (shape->kind == HEX_TERRAIN) read_terrain(&keys, &shape->terrain);
    if (shape->kind == HEX_HEIGHTMAP) hex_read_heightmap_keys(&keys);
    hex_key_decimal(&keys, "density", 0, HEX_ONE, &shape->density);
    hex_key_integer(&keys, "top", 1, HEX_MAX_SIDE, &shape->top);
    hex_key_integer(&keys, "lump", 0, 8, &shape->lump);
    read_hollow(&keys, registry, shape);
    read_block(&keys, "replace", registry, &shape->replace);
    read_block(&keys, "on", registry, &shape->on);
    read_shift(&keys, shape);
    hex_keys_require(&keys, has_block,
                     shape->kind == HEX_VOX ? "a block, or blocks for its colours, such as color.#3366ff = water"
                                            : "a block, such as block = air, or else a heat, an impurity or a state");
    hex_keys_require(&keys, has_geometry, "one of box, prism, sphere, line, flood, stamp, terrain, heightmap and vox");
    return hex_keys_finish(&keys);
}

bool hex_check_shape(const hex_section *section, const hex_registry *registry, hex_error *error) {
    hex_shape shape;
    return hex_read_shape_keys(section, registry, &shape, error);
}
