/* How much memory one chunk takes, with all that the engine keeps for it in the first ticks. */
#ifndef HEX_SCENE_CHUNK_FOOTPRINT_H
#define HEX_SCENE_CHUNK_FOOTPRINT_H

#include "tick/tick.h"

/* In bytes: a chunk's place in the tables, and more than the worst froth takes. */
enum { HEX_LIGHTEST_CHUNK = sizeof(hex_chunk) + 56, HEX_HEAVIEST_CHUNK = 2 << 20 };

typedef struct hex_footprint_model hex_footprint_model;

/* Free it when done. */
hex_footprint_model *hex_footprint_model_create(const hex_registry *registry, const hex_rules *rules,
                                                const hex_engine *engine);
size_t hex_chunk_footprint(hex_footprint_model *model, const hex_chunk *chunk, const hex_chunk *below);

#endif
