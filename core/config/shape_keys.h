/* The keys of a shape, in a [shape.NAME] section or a call of `paint`. */
#ifndef HEX_CONFIG_SHAPE_KEYS_H
#define HEX_CONFIG_SHAPE_KEYS_H

#include "config/keys.h"
#include "shapes/shape.h"

bool hex_find_block(const hex_registry *registry, const char *name, int32_t *block, hex_error *error);
bool hex_find_impurity(const hex_registry *registry, const char *name, int32_t *impurity, hex_error *error);

/* Which block stands for which colour. */
typedef struct hex_color_mapping {
    uint32_t color;
    int32_t block;
} hex_color_mapping;
typedef HEX_ARRAY(hex_color_mapping) hex_color_map;

/* Reads `color.RRGGBB` and `colors`. */
void hex_read_color_map(hex_keys *keys, const hex_registry *registry, hex_color_map *map);

bool hex_key_point(hex_keys *keys, const char *key, hex_point *point);
/* Reads `box`, `prism`, `sphere` or `line`, and returns whether there was one. */
bool hex_read_region(hex_keys *keys, hex_shape *shape);
/* Reads `mirror`, `turn` and `air`. */
void hex_read_orientation(hex_keys *keys, hex_placement *placement);

/* These open no file, so a reload stays quick, and a kept world does without the files that it was built from. The
 * shape is not yet placed in a world: see scene/painting.h. */
bool hex_read_shape_keys(const hex_section *section, const hex_registry *registry, hex_shape *shape, hex_error *error);
bool hex_check_shape(const hex_section *section, const hex_registry *registry, hex_error *error);

#endif
