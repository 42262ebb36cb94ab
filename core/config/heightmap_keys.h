/* The keys that say how a shape's elevation file is read. */
#ifndef HEX_CONFIG_HEIGHTMAP_KEYS_H
#define HEX_CONFIG_HEIGHTMAP_KEYS_H

#include "config/keys.h"
#include "shapes/heightmap.h"

hex_heightmap_options hex_read_heightmap_keys(hex_keys *keys);

#endif
