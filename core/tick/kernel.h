/* The interface between the tick and the kernels that core/vectorise generates. It is private, and every kernel is
 * compiled with a copy of this file, so it includes nothing of ours. */
#ifndef HEX_TICK_KERNEL_H
#define HEX_TICK_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Raise it with any change to this file or vectorise/runtime that a built kernel would notice. Other versions run
 * through `execute`. */
enum { HEX_KERNEL_VERSION = 5 };

/* A chunk's shape, which tick/scratch.h checks. */
enum { ROW_CELLS = 32, LAYER_ROWS = 16, KERNEL_LAYERS = 16, KERNEL_PLANES = 8 };

/* A padded plane is a copy of one plane of a chunk, with a halo of its neighbours' cells. Each pair of rows starts one
 * place earlier than the last, so that an offset is the same distance on even and odd rows. */
enum {
    HALO = 4,
    PADDED_WIDTH = ROW_CELLS + 2 * HALO,
    PADDED_ROW = PADDED_WIDTH + 1,
    PADDED_LAYER = PADDED_ROW * (LAYER_ROWS + 2 * HALO),
    PADDED_LAYERS = KERNEL_LAYERS + 2 * HALO,
    PADDED_CELLS = PADDED_LAYER * PADDED_LAYERS,
    PADDED_SIZE = PADDED_CELLS + 64 /* for whole vectors */
};

static inline int hex_padded_index(int x, int y, int z) {
    return (y + HALO) * PADDED_LAYER + (z + HALO) * PADDED_ROW - ((z + HALO) >> 1) + x + HALO;
}

/* After the padded copies of the cells' planes come those that hold the entries of a kernel's first tables for each
 * cell's block. */
enum { PADDED_TABLES = 8, PADDED_PLANES = KERNEL_PLANES + PADDED_TABLES };

/* An intent is a byte for each cell that says which cells its call claims: its own, and the neighbour in the
 * direction that the low bits give. */
enum {
    INTENT_DIRECTION = 0x0f,
    INTENT_TRADE = 0x10, /* in these two the mover arrives with its deltas, if it has any */
    INTENT_SWAP = 0x20,
    INTENT_GENERAL = 0x30,    /* the values are in the chunk's list of calls */
    INTENT_PUT = INTENT_TRADE /* with no direction: the cell stays, and takes its deltas */
};

/* Something that a rule works out from a block alone, for each block with an id under 256. */
enum { TABLE_BLOCKS = 256, TABLE_PAGE = 16 };
typedef struct hex_block_table {
    /* The kernel's `prepare` fills them. The host then XORs them with `outside`, and clears those of no block. */
    _Alignas(32) uint8_t entries[TABLE_BLOCKS];
    uint8_t outside[32];    /* that block's entry, in each lane */
    uint8_t second[32];     /* likewise, the first id on the lowest page past 0 that is not all 0 */
    uint32_t further_pages; /* the set of the other such pages */
} hex_block_table;

/* What a rule can read that is the same for all cells of a block, in every tick. */
typedef struct hex_kernel_settings {
    const int32_t *params;
    const char *blocks; /* block_count + 1 records, which begin with hex_properties */
    uint32_t block_count, block_stride, tags_offset, name_offset;
    uint32_t impurities; /* the set that can be written */
    int32_t block, size[3], gravity;
} hex_kernel_settings;

/* One request that some lanes of a row make, as the bytes of a hex_request_. */
typedef struct hex_row_request {
    _Alignas(32) uint8_t value[KERNEL_PLANES][ROW_CELLS];
    uint8_t target[4][ROW_CELLS];
    uint32_t lanes;
    int32_t kind;
} hex_row_request;

/* The requests of the lanes whose calls are more than an intent can say. Lanes that need more are left to `execute`. */
enum { MOST_ROW_REQUESTS = 128 };
typedef struct hex_row_requests {
    _Alignas(32) uint8_t first_intents[ROW_CELLS]; /* a call's first request, if that is such an intent */
    uint8_t first_deltas[KERNEL_PLANES][ROW_CELLS];
    hex_row_request items[MOST_ROW_REQUESTS];
} hex_row_requests;

/* New values for a chunk's cells, as planes to XOR with the old ones. */
typedef struct hex_deltas {
    uint8_t *planes[KERNEL_PLANES];              /* null until one is first needed */
    uint16_t rows[KERNEL_PLANES][KERNEL_LAYERS]; /* those that are valid; the others stand for zeros */
} hex_deltas;

/* The ways that lead out of the world from a chunk's cells, as bit `direction - 1` of a byte. */
typedef struct hex_edges {
    uint8_t ends[2][ROW_CELLS]; /* by lane, for even rows and odd ones */
    uint8_t layers[KERNEL_LAYERS], rows[LAYER_ROWS];
} hex_edges;

/* One rule's work on the cells of one block in one chunk. Masks have a word for each row, and a bit for each lane. */
typedef struct hex_kernel_job hex_kernel_job;
/* Gives some lanes what the host works out at an offset from each: a row of low bytes and, if the value has two,
 * a row of high bytes. They must start as 0. */
typedef void hex_row_reader(hex_kernel_job *job, int row, uint32_t lanes, int32_t at, uint8_t *bytes);
struct hex_kernel_job {
    const void *constants;
    hex_kernel_settings settings;
    uint64_t tick;
    uint32_t draw_counter, draw_key;
    int32_t origin[3];
    const hex_edges *edges; /* null for a chunk that is far from them */
    const uint32_t *cells;
    const uint32_t *allowed;      /* those that the rule's filters let write, or null for all */
    uint16_t rows[KERNEL_LAYERS]; /* those of each layer that hold one of `cells` */
    uint32_t row_layers;          /* the set of the layers that have such a row */

    /* Where each layer of each plane is stored, from the one below the chunk to the one above. */
    const uint8_t *(*layers)[KERNEL_LAYERS + 2];
    const uint8_t *padded;  /* PADDED_PLANES of PADDED_SIZE */
    uint32_t (*ready)[2];   /* by padded plane: bit y + HALO for each layer copied with one row of halo, and with all */
    const uint8_t *soon[2]; /* what the host will use next, to be fetched a row at a time; it is never read */

    uint32_t *untaken, *restless; /* lose the cells that ask to write, and gain those that must stay awake */
    uint32_t *left;               /* its row is set for each of `left_rows` */
    uint16_t left_rows[KERNEL_LAYERS];
    uint32_t writes, edits; /* how many cells have an intent, and how many of those are in `editing` */

    /* These are null until `begin_intents`. The last stays so if all the chunk's intents have one priority. */
    uint8_t *intents;
    uint32_t *claims;
    uint8_t *priorities;
    int32_t priority;
    bool is_plain; /* there are `intents`, and neither `priorities` nor `allowed` */
    /* And these until `begin_deltas`. */
    hex_deltas *deltas;
    uint32_t *editing; /* gains the cells that put, or that move with deltas */
    hex_row_requests *requests;

    void (*fetch)(hex_kernel_job *job, int padded, uint32_t layers, bool far);
    void (*begin_intents)(hex_kernel_job *job);
    void (*begin_deltas)(hex_kernel_job *job, uint32_t planes);
    /* Takes the calls of some lanes from the first `count` requests. */
    void (*list)(hex_kernel_job *job, int row, uint32_t lanes, int count);
    hex_row_reader *stress, *current, *pressure, *wind, *updraft, *light;
};

typedef struct hex_kernel {
    uint32_t constants_size, table_count; /* the constants begin with the tables, and are aligned to a cache line */
    int32_t below, above;                 /* how many layers its calls can read; HALO if it may leave one */
    bool is_long; /* it has a loop, or is so long that `execute` may be quicker for a few cells */
    bool lists;   /* it has writes that are recorded cell by cell, which takes memory for each */
    void (*prepare)(void *constants, const hex_kernel_settings *settings);
    void (*variants[3])(hex_kernel_job *job); /* portable, AVX2, AVX-512; any may be null */
} hex_kernel;

/* What a plugin exports as `hexworld_kernels`. */
typedef struct hex_kernel_list {
    uint32_t version, count;
    const hex_kernel *const *kernels; /* for each rule, the main one first; null for one that is all `execute`'s */
} hex_kernel_list;

#endif
