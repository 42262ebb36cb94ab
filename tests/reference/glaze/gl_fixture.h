/* The real glaze in a real GL context, over a world that a test builds; and ways to read it back. */
#ifndef HEX_TESTS_GL_FIXTURE_H
#define HEX_TESTS_GL_FIXTURE_H

#include <math.h>

#include "glaze/state.h"
#include "support.h"

/* A world of SIDE by 16 by ROWS cells has a film of TEXELS a side. */
enum { SIDE = 30, ROWS = 34, TEXELS = 96, ALL = TEXELS * TEXELS, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff };

#define FOR_TEXELS(x, z)                                                                      \
    for (int z = 0; (z) < TEXELS; (z)++)     /* NOLINT(bugprone-macro-parentheses): a name */ \
        for (int x = 0; (x) < TEXELS; (x)++) /* NOLINT(bugprone-macro-parentheses): a name */

typedef struct texel {
    int amount, hung, shift[2];
} texel;

typedef struct sheet {
    texel at[TEXELS][TEXELS]; /* by z and x */
} sheet;

/* A pixel for each texel. The block is grey, and the alpha is the glaze's cover. */
typedef struct picture {
    uint8_t at[TEXELS][TEXELS][4];
} picture;

typedef struct fixture {
    hex_replica *replica;
    hex_glaze *glaze;
    float sun[3];
} fixture;

/* Opens the context, and says which it is. */
void open_context(void);

/* The world is a slab of stone, one cell high. `pattern` may be null. */
fixture fixture_with(hex_glaze_style style, const hex_bytes *pattern);
void fixture_finish(fixture *self);
/* Fills a box of cells, corners included, and tells the glaze. */
void fill(fixture *self, hex_point low, hex_point high, int block);
/* For a second. */
void pour(fixture *self, int x, int z, uint32_t color, double rate);
void run(fixture *self, double seconds);

void read_sheet(const fixture *self, sheet *state);
int64_t volume_of(const sheet *state);
/* The texel over the middle of a column. */
hex_column texel_of(int x, int z);

/* The tops at a height, from above. */
void look_down(const fixture *self, float height, picture *seen);
/* The face on the +x side of a column: 96 pixels across it, and 8 to a cell down from `top`. */
void look_at_wall(const fixture *self, hex_column column, float top, picture *seen);

#endif
