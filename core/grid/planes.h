/* The table of planes. A plane is one byte for each place in the world, and all that the engine knows of it is here. */
#ifndef HEX_GRID_PLANES_H
#define HEX_GRID_PLANES_H

#include <hexworld/plugin.h>

/* What a row may say of its plane. */
enum {
    HEX_IS_TRAVELLING = 1, /* a byte of hex_cell: it moves with the cell, and rules and paint write it */
    HEX_IS_SAVED = 2,      /* in a world's file and the library's snapshots; otherwise it is 0 after either is read */
    HEX_IS_HASHED = 4,     /* in the world's hash */
    HEX_IS_SENT = 8,       /* to subscribers */
    HEX_IS_KEPT = HEX_IS_SAVED | HEX_IS_HASHED,
    HEX_IS_SHOWN = HEX_IS_KEPT | HEX_IS_SENT,
    HEX_IS_IN_CELL = HEX_IS_SHOWN | HEX_IS_TRAVELLING
};

/* The values of HEX_PLANE_MOTION: what moves the cell there. */
enum { HEX_UNMOVED, HEX_THROWN, HEX_IN_PIECE, HEX_CARRIED };

/* A row has a name, the highest value, and the flags above. Files, subscribers and the hash know a plane by its
 * number, which follows from its place in the table. So a new row goes last, and no row is ever taken out.
 *
 * A plane that does not travel stays in its place whatever happens to the cell there. It is 0 in a new world, in one
 * that was stored before the row was added, and always past the world's edge. Whoever writes it must then call
 * hex_world_note_change. */
// clang-format off
#define HEX_PLANE_TABLE(ROW)                            \
    ROW(BLOCK,       UINT8_MAX,         HEX_IS_IN_CELL) \
    ROW(BLOCK_HIGH,  HEX_NO_BLOCK >> 8, HEX_IS_IN_CELL) \
    ROW(IMPURITY,    UINT8_MAX,         HEX_IS_IN_CELL) /* its id in the low four bits, and its ratio above */ \
    ROW(STRESS,      HEX_MAX_STRESS,    HEX_IS_IN_CELL) \
    ROW(HEAT,        HEX_MAX_HEAT,      HEX_IS_IN_CELL) \
    ROW(DIRECTION,   HEX_TO_DOWN,       HEX_IS_IN_CELL) \
    ROW(STATE,       UINT8_MAX,         HEX_IS_IN_CELL) \
    ROW(LATENT,      UINT8_MAX,         HEX_IS_KEPT | HEX_IS_TRAVELLING) /* hex_cell's `spare` */ \
    ROW(LIQUID,      UINT8_MAX,         HEX_IS_SHOWN)   /* these are a column's record: see surface.h */ \
    ROW(SURFACE,     UINT8_MAX,         HEX_IS_SHOWN)   \
    ROW(FLOW_0,      UINT8_MAX,         HEX_IS_SHOWN)   \
    ROW(FLOW_1,      UINT8_MAX,         HEX_IS_SHOWN)   \
    ROW(SURFACE_LOW, UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(FLOW_0_LOW,  UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(FLOW_1_LOW,  UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(OWED_0,      UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(OWED_1,      UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(MOTION,      HEX_CARRIED,       HEX_IS_SHOWN)   /* these are a moving cell's record: see motion_record.h */ \
    ROW(SHIFT_Q,     UINT8_MAX,         HEX_IS_SHOWN)   \
    ROW(SHIFT_R,     UINT8_MAX,         HEX_IS_SHOWN)   \
    ROW(SHIFT_UP,    UINT8_MAX,         HEX_IS_SHOWN)   \
    ROW(SPEED_Q,     UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(SPEED_R,     UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(SPEED_UP,    UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(FINE_Q,      UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(FINE_R,      UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(FINE_UP,     UINT8_MAX,         HEX_IS_KEPT)    \
    ROW(HEAT_ENVELOPE,  UINT8_MAX,      HEX_IS_KEPT)    /* see fields/diffusion/diffusion.h */ \
    ROW(RATIO_ENVELOPE, UINT8_MAX,      HEX_IS_KEPT)    \
    HEX_TEST_PLANES(ROW)
// clang-format on

/* One test's build gives more rows, to show that a row is all that a new plane needs. */
#ifndef HEX_TEST_PLANES
#define HEX_TEST_PLANES(ROW)
#endif

/* HEX_PLANE_BLOCK and so on, and how many planes there are. */
#define HEX_ROW_NUMBER(name, limit, flags) HEX_PLANE_##name,
enum { HEX_PLANE_TABLE(HEX_ROW_NUMBER) CHUNK_PLANES };

/* A bit for each plane. */
typedef uint32_t hex_plane_set;

#define HEX_ROW_IF(name, flags, flag) | ((flags) & (flag) ? 1 << HEX_PLANE_##name : 0)
#define HEX_ROW_IF_TRAVELLING(name, limit, flags) HEX_ROW_IF(name, flags, HEX_IS_TRAVELLING)
#define HEX_ROW_IF_SAVED(name, limit, flags) HEX_ROW_IF(name, flags, HEX_IS_SAVED)
#define HEX_ROW_IF_HASHED(name, limit, flags) HEX_ROW_IF(name, flags, HEX_IS_HASHED)
#define HEX_ROW_IF_SENT(name, limit, flags) HEX_ROW_IF(name, flags, HEX_IS_SENT)

enum {
    HEX_TRAVELLING_PLANES = 0 HEX_PLANE_TABLE(HEX_ROW_IF_TRAVELLING),
    HEX_SAVED_PLANES = 0 HEX_PLANE_TABLE(HEX_ROW_IF_SAVED),
    HEX_HASHED_PLANES = 0 HEX_PLANE_TABLE(HEX_ROW_IF_HASHED),
    HEX_SENT_PLANES = 0 HEX_PLANE_TABLE(HEX_ROW_IF_SENT)
};

/* The travelling planes are the first so many: the bytes of hex_cell in their order. */
enum { CELL_PLANES = sizeof(hex_cell) };

/* A plane's number is its place in the table, except that LATENT has the number after the motion record's. */
static inline int hex_plane_number(int plane) {
    return plane == HEX_PLANE_LATENT ? HEX_PLANE_FINE_UP
                                     : plane - (plane > HEX_PLANE_LATENT && plane <= HEX_PLANE_FINE_UP);
}

static inline int hex_numbered_plane(int number) {
    return number == HEX_PLANE_FINE_UP ? HEX_PLANE_LATENT
                                       : number + (number >= HEX_PLANE_LATENT && number < HEX_PLANE_FINE_UP);
}

_Static_assert(HEX_TRAVELLING_PLANES == (1 << CELL_PLANES) - 1, "only hex_cell's bytes travel, and they come first");
_Static_assert(CHUNK_PLANES < 8 * sizeof(hex_plane_set), "a set of planes must fit in an enum");
_Static_assert(!(HEX_HASHED_PLANES & ~HEX_SAVED_PLANES), "a hashed plane must be saved, or a save would fail its hash");

static inline uint8_t hex_plane_limit(int plane) {
#define HEX_ROW_LIMIT(name, limit, flags) (limit),
    static const uint8_t limits[] = {HEX_PLANE_TABLE(HEX_ROW_LIMIT)};
    return limits[plane];
}

static inline const char *hex_plane_name(int plane) {
#define HEX_ROW_NAME(name, limit, flags) #name,
    static const char *const names[] = {HEX_PLANE_TABLE(HEX_ROW_NAME)};
    return names[plane];
}

/* The set of the planes whose numbers are below `count`. */
static inline hex_plane_set hex_first_planes(int count) {
    hex_plane_set planes = 0;
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        planes |= (hex_plane_set)(hex_plane_number(plane) < count) << plane;
    return planes;
}

/* A plane's byte in a cell's bits, which is 0 if the plane does not travel. */
static inline uint8_t hex_cell_byte(uint64_t bits, int plane) {
    return plane < CELL_PLANES ? (uint8_t)(bits >> 8 * plane) : 0;
}

/* The bits of a cell that has only this byte, of a travelling plane. */
static inline uint64_t hex_byte_in_cell(uint8_t byte, int plane) { return (uint64_t)byte << 8 * plane; }

#endif
