/* The names of one world: its blocks, impurities, tags and counters. A name keeps its id while a cell has it. */
#ifndef HEX_WORLD_REGISTRY_H
#define HEX_WORLD_REGISTRY_H

#include "base/text.h"
#include "grid/looks.h"
#include "world/physics.h"

enum { HEX_MAX_IMPURITIES = 15, HEX_MAX_TAGS = 64, HEX_MAX_COUNTERS = 256, HEX_MOST_EXPANSION = 200 };

typedef struct hex_block_record {
    hex_properties properties;
    int32_t tags[HEX_MAX_TAGS];
    hex_name name; /* empty for a free id */
    uint64_t name_hash;
    hex_name hot_into, cold_into; /* for hex_registry_link */
    hex_name owner;               /* the rule whose plugin last defined it, if any */
    int32_t shown_phase;          /* its own, even while it is missing */
    int32_t latent_heat;          /* as it was given, for hex_registry_link */
    bool needs_sky;               /* it cools only with nothing but gas above it */
    int32_t missing;
    hex_looks looks;
    hex_name group; /* these two may be empty */
    char help[HEX_MAX_HELP + 1];
} hex_block_record;

typedef struct hex_impurity_record {
    hex_name name;
    uint64_t name_hash;
    uint32_t color;
    int32_t spread, fade; /* fractions */
    hex_name leaves;      /* a block, or empty */
    int32_t missing;
} hex_impurity_record;

typedef struct hex_registry {
    hex_block_record *blocks; /* by id, and one more, all zero, that stands for any missing block */
    int32_t block_count;
    hex_impurity_record impurities[HEX_MAX_IMPURITIES + 1]; /* 0 is none */
    hex_name tags[HEX_MAX_TAGS], counters[HEX_MAX_COUNTERS];
    int32_t tag_count, counter_count;
    bool has_looks; /* some block's go by state */
    hex_physics physics;
    _Atomic int sharers; /* its owners but one. It is last, and is not copied */
} hex_registry;

/* It starts with air and the outside. */
hex_registry *hex_registry_create(void);
hex_registry *hex_registry_copy(const hex_registry *registry);
/* For one more owner, on any thread. Nothing may be added to it from then on. */
hex_registry *hex_registry_share(hex_registry *registry);
void hex_registry_destroy(hex_registry *registry);

/* Whether each id has the same name in both, and the same ones are missing. */
bool hex_registry_same_names(const hex_registry *a, const hex_registry *b);

static inline bool hex_registry_has_block(const hex_registry *registry, uint32_t id) {
    return id < (uint32_t)registry->block_count && registry->blocks[id].name.text[0];
}

/* HEX_NO_BLOCK, or 0 for an impurity, if the name is not known. */
int32_t hex_registry_block(const hex_registry *registry, const char *name);
int32_t hex_registry_impurity(const hex_registry *registry, const char *name);

/* A name that nothing defines any more is *missing*. Its cells stay as they are and keep their look: a solid that
 * takes no heat, or an impurity that stays put. To rules it is not loaded, which is all that these two tell. */
int32_t hex_registry_loaded_block(const hex_registry *registry, const char *name);
int32_t hex_registry_loaded_impurity(const hex_registry *registry, const char *name);
void hex_block_abandon(hex_block_record *block);
void hex_impurity_abandon(hex_impurity_record *impurity);
/* Each adds another registry's name, as missing. */
bool hex_registry_add_missing_block(hex_registry *registry, const hex_block_record *block, int32_t *id,
                                    hex_error *error);
bool hex_registry_add_missing_impurity(hex_registry *registry, const hex_impurity_record *impurity, int32_t *id,
                                       hex_error *error);

/* Advice for a name that is not known. */
hex_guess hex_registry_guess_block(const hex_registry *registry, const char *name);

/* Adds a block, or gives a known one new properties; its id then stays as it is. */
bool hex_registry_define_block(hex_registry *registry, const hex_block *block, int32_t *id, hex_error *error);
bool hex_registry_define_impurity(hex_registry *registry, const hex_impurity *impurity, int32_t *id, hex_error *error);

/* Finds the blocks that others turn into, and `has_looks`. Call it once all are defined. */
void hex_registry_link(hex_registry *registry);

/* Each finds the name, or adds it. */
bool hex_registry_tag(hex_registry *registry, const char *name, int32_t *id, hex_error *error);
bool hex_registry_counter(hex_registry *registry, const char *name, int32_t *id, hex_error *error);

extern const char *const hex_phase_names[];

/* Air as it is when no plugin defines it. */
extern const hex_block hex_plain_air;

#endif
