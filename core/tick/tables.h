/* What a row kernel can know of blocks, as tables from which the derived planes are made. */
#ifndef HEX_TICK_TABLES_H
#define HEX_TICK_TABLES_H

#include "world/registry.h"

enum {
    HEX_TABLED_BLOCKS = 256,
    HEX_TABLE_PAGE = 16,
    HEX_ALL_PLANES = HEX_PLANE_TAGS_ + HEX_MAX_TAGS + 1 /* the last stands for a tag that does not exist */
};

typedef struct hex_table {
    uint8_t bytes[HEX_TABLED_BLOCKS]; /* by block */
    uint16_t pages;                   /* the set of those that are not all 0 */
    bool made;
} hex_table;

/* All zero at first, and again whenever the registry's blocks change. */
typedef struct hex_tables {
    hex_table phases, tags[HEX_MAX_TAGS + 1];
    hex_table gives_way[HEX_TABLED_BLOCKS], denser[HEX_TABLED_BLOCKS]; /* by the block that asks */
} hex_tables;

/* The table of a derived plane, for a kernel that runs on `block`. */
const hex_table *hex_table_for(hex_tables *tables, const hex_registry *registry, int plane, int32_t block);

#endif
