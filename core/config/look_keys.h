/* The keys of [block.NAME] by which its colour and glow go by state. */
#ifndef HEX_CONFIG_LOOK_KEYS_H
#define HEX_CONFIG_LOOK_KEYS_H

#include "config/keys.h"
#include "grid/looks.h"

/* Adds to the looks that the block's plugin gave it. */
void hex_read_looks(hex_keys *keys, hex_looks *looks);

#endif
