/* Gives each cell its billboard, and merges dense ones, since the cost of drawing them lies in their overlap. */
#include "mesh/billboards.h"

#include "model/cell_color.h"

/* A group is a cube of four cells a side, numbered so that each byte of a set of them is a cube of two a side. */
enum { GROUP = 64, CUBE = 8 };
enum {
    LEAST_IN_CUBE = 4,
    LEAST_IN_GROUP = 10
};                      /* how many alike become one billboard: in a cube, and of faint ones in a group */
enum { LONG_LIFE = 6 }; /* a flame's state, from which on it is drawn at its full size */

static const float RADIUS = 1.55F, FLAME_RADIUS = 1.25F, CUBE_SCALE = 1.7F, GROUP_SCALE = 3, JITTER = 0.45F;
static const float FAINT = 0.09F; /* a thickness at which one cell has no detail to lose */

bool hex_may_be_impure(const hex_chunk *chunk) {
    return chunk->planes[HEX_PLANE_IMPURITY] || hex_impurity_ratio(chunk->fill[HEX_PLANE_IMPURITY]);
}

static int alike_around(const hex_padded_chunk *padded, hex_point at) {
    const uint16_t *block = hex_block_at(padded, at);
    int count = (block[PAD_LAYER] == *block) + (block[-PAD_LAYER] == *block);
    for (int side = 0; side < HEX_SIDES; side++) count += block[padded->sides[at.z & 1][side]] == *block;
    return count;
}

static hex_billboard gas_billboard(const hex_padded_chunk *padded, hex_point at, const hex_appearance *look,
                                   uint8_t impurity) {
    const uint8_t state = hex_plane_at(padded, HEX_PLANE_STATE, at);
    look = hex_look_in_state(padded->replica, *hex_block_at(padded, at), state);
    hex_tint tint = hex_tint_of(padded->replica, look, impurity, hex_plane_at(padded, HEX_PLANE_HEAT, at));
    float opacity = (float)look->color[3] / 255;
    hex_billboard billboard = {.radius = RADIUS, .thickness = opacity * (0.5F + 1.2F * opacity), .glow = tint.glow};
    memcpy(billboard.color, tint.color, sizeof billboard.color);
    const uint16_t *block = hex_block_at(padded, at);
    billboard.cover = (uint8_t)(12 * alike_around(padded, at) + 100 * (block[PAD_LAYER] == *block));
    if (!look->glow) return billboard;

    billboard.shine = (uint8_t)((UINT8_MAX - tint.crust) * look->glow / UINT8_MAX);
    /* A glowing gas that counts its life down in its state shrinks and fades as it dies. */
    int life = look->by_state ? 0 : state;
    float vigour = life && life < LONG_LIFE ? (float)life / LONG_LIFE : 1;
    billboard.radius = FLAME_RADIUS * (0.7F + 0.3F * vigour);
    billboard.thickness *= 0.3F + 0.7F * vigour;
    return billboard;
}

static hex_billboard haze_billboard(const hex_padded_chunk *padded, uint8_t impurity) {
    hex_billboard billboard = {.radius = RADIUS, .thickness = 0.015F + 0.022F * (float)hex_impurity_ratio(impurity)};
    memcpy(billboard.color, padded->replica->impurities[hex_impurity_id(impurity)].color, sizeof billboard.color);
    return billboard;
}

/* It keeps some of its block's colour, so that a trace stays faint however much of it lies in line. */
static hex_billboard immersed_billboard(const hex_padded_chunk *padded, const hex_appearance *look, uint8_t impurity) {
    hex_billboard billboard = haze_billboard(padded, impurity);
    billboard.immersed = true;
    billboard.thickness *= 2;
    billboard.shine = (uint8_t)(UINT8_MAX * hex_impurity_share(impurity));
    float kept = 0.6F * (1 - hex_impurity_share(impurity));
    for (int i = 0; i < 3; i++)
        billboard.color[i] = (uint8_t)((float)billboard.color[i] * (1 - kept) + (float)look->color[i] * kept);
    return billboard;
}

/* In a view mode a gas has the colour of its value, and so has air whose value is not the plain one: faintly, so that
 * it hides little. */
static bool false_color_billboard(const hex_padded_chunk *padded, hex_point at, const hex_appearance *look,
                                  hex_billboard *billboard) {
    if (look->visibility != HEX_FACELESS || *hex_block_at(padded, at) == HEX_OUTSIDE) return false;
    const int value = hex_mode_value_at(padded, at), plain = hex_mode_data_plain_value(padded->mode_data);
    const hex_mode mode = padded->mode_data->settings.mode;
    float thickness = look->color[3] ? 0.05F : 0;
    if (mode == HEX_MODE_HEAT) thickness += (look->color[3] ? 0.012F : 0.004F) * (float)abs(value - plain);
    if (mode == HEX_MODE_IMPURITY && value) thickness += 0.02F + 0.02F * (float)hex_impurity_ratio((uint8_t)value);
    if ((mode == HEX_MODE_MOTION || mode == HEX_MODE_STATE) && value) thickness += 0.15F;
    *billboard = (hex_billboard){.radius = FLAME_RADIUS, .thickness = thickness};
    memcpy(billboard->color, padded->mode_data->palette.colors[value], sizeof billboard->color);
    return thickness > 0;
}

/* Returns a number that is the same for cells that may merge, or 0 if the cell has no billboard. */
static uint32_t billboard_at(const hex_padded_chunk *padded, hex_point at, hex_billboard *billboard) {
    uint16_t block = *hex_block_at(padded, at);
    const hex_appearance *look = hex_block_look(padded, block);
    uint8_t impurity = hex_plane_at(padded, HEX_PLANE_IMPURITY, at);
    bool impure = hex_impurity_ratio(impurity) && block != HEX_OUTSIDE;
    if (padded->mode_data->settings.mode) {
        if (!false_color_billboard(padded, at, look, billboard)) return 0;
    } else if (look->gas && look->color[3])
        *billboard = gas_billboard(padded, at, look, impurity);
    else if (impure && look->visibility == HEX_FACELESS)
        *billboard = haze_billboard(padded, impurity);
    else if (impure && look->visibility == HEX_SEE_THROUGH && hex_is_buried(padded, at))
        *billboard = immersed_billboard(padded, look, impurity);
    else
        return 0;

    /* Off the lattice, so that a cloud shows no rows. */
    uint64_t grain = hex_noise_at(padded, at);
    const float place[3] = {(float)(padded->origin.x + at.x) + (float)(at.z & 1) / 2,
                            (float)(padded->origin.y + at.y) + 0.5F,
                            (float)(padded->origin.z + at.z) * HEX_ROW_SPACING};
    for (int axis = 0; axis < 3; axis++)
        billboard->middle[axis] = place[axis] + JITTER * ((float)(grain >> 8 * axis & 255) / 255 - 0.5F);
    billboard->grain = (uint8_t)(grain >> 24);
    return (block + 1U) << 4 | (uint32_t)hex_impurity_id(impurity);
}

/* One larger billboard that hides as much as those in the set did. */
static hex_billboard merged(const hex_billboard cells[GROUP], uint64_t set, float scale) {
    hex_billboard whole = cells[__builtin_ctzll(set)];
    float sum = 0, middle[3] = {0}, color[3] = {0};
    for (; set; set &= set - 1) {
        const hex_billboard *cell = &cells[__builtin_ctzll(set)];
        sum += cell->thickness;
        for (int k = 0; k < 3; k++) {
            middle[k] += (cell->middle[k] - whole.middle[k]) * cell->thickness;
            color[k] += (float)cell->color[k] * cell->thickness;
        }
        whole.cover = HEX_MIN(whole.cover, cell->cover);
    }
    for (int k = 0; k < 3; k++) {
        whole.middle[k] += middle[k] / sum;
        whole.color[k] = (uint8_t)(color[k] / sum + 0.5F);
    }
    whole.radius *= scale;
    whole.thickness = sum / (scale * scale);
    return whole;
}

/* `faint` are those of `alike` that may merge across the whole group. */
static void add_alike(hex_billboards *billboards, const hex_billboard cells[GROUP], uint64_t alike, uint64_t faint) {
    if (__builtin_popcountll(faint) >= LEAST_IN_GROUP) {
        *HEX_PUSH(*billboards) = merged(cells, faint, GROUP_SCALE);
        alike &= ~faint;
    }
    for (int first = 0; first < GROUP; first += CUBE) {
        uint32_t cube = alike >> first & UINT8_MAX;
        if (!cube) continue;
        /* Flames keep their tongues, unless the cube is full of them. */
        if (__builtin_popcount(cube) >= (cells[first + __builtin_ctz(cube)].glow ? CUBE : LEAST_IN_CUBE))
            *HEX_PUSH(*billboards) = merged(cells, (uint64_t)cube << first, CUBE_SCALE);
        else
            FOR_BITS (i, cube) *HEX_PUSH(*billboards) = cells[first + (int)i];
    }
}

static void add_group(hex_billboards *billboards, const hex_padded_chunk *padded, hex_point first) {
    hex_billboard cells[GROUP];
    uint32_t kinds[GROUP];
    uint64_t left = 0, faint = 0;
    for (int i = 0; i < GROUP; i++) {
        hex_point step = {(i & 1) + (i >> 2 & 2), (i >> 1 & 1) + (i >> 3 & 2), (i >> 2 & 1) + (i >> 4 & 2)};
        kinds[i] = billboard_at(padded, (hex_point){first.x + step.x, first.y + step.y, first.z + step.z}, &cells[i]);
        if (!kinds[i]) continue;
        left |= UINT64_C(1) << i;
        faint |= (uint64_t)(cells[i].thickness < FAINT && !cells[i].glow && !cells[i].immersed) << i;
    }
    while (left) {
        uint64_t alike = 0;
        for (int leader = __builtin_ctzll(left), i = leader; i < GROUP; i++)
            alike |= (uint64_t)(kinds[i] == kinds[leader]) << i;
        add_alike(billboards, cells, alike, alike & faint);
        left &= ~alike;
    }
}

void hex_billboards_add_chunk(hex_billboards *billboards, const hex_padded_chunk *padded) {
    const hex_mode mode = padded->mode_data->settings.mode;
    bool hazy =
        mode ? mode != HEX_MODE_PRESSURE && !hex_mode_data_is_plain(padded->mode_data, padded->replica, padded->index)
             : hex_may_be_impure(padded->chunk);
    if (!hazy && !padded->has_visible_gas) return;
    for (int y = 0; y < CHUNK_Y; y += 4)
        for (int z = 0; z < CHUNK_Z; z += 4)
            for (int x = 0; x < CHUNK_X; x += 4) add_group(billboards, padded, (hex_point){x, y, z});
}
