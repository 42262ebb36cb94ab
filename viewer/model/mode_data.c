/* Finds each cell's value in a view mode, and the chunks that a change of lens touches. */
#include "model/mode_data.h"

#include "base/memory.h"

void hex_chart_init(hex_chart *chart, const hex_grid *grid) {
    const hex_point size = grid->size;
    const hex_point tiles = {(size.x - 1) / HEX_RATE_TILE + 1, (size.y - 1) / HEX_RATE_TILE + 1,
                             (size.z - 1) / HEX_RATE_TILE + 1};
    *chart = (hex_chart){.depths = hex_new((size_t)grid->count, sizeof *chart->depths),
                         .states = hex_new((size_t)grid->count, 1),
                         .rates = hex_new((size_t)tiles.x * (size_t)tiles.y, (size_t)tiles.z),
                         .tiles = tiles};
}

void hex_chart_forget_depths(hex_chart *chart, int32_t chunk) {
    free(chart->depths[chunk]);
    chart->depths[chunk] = NULL;
}

void hex_chart_finish(hex_chart *chart, const hex_grid *grid) {
    for (int32_t chunk = 0; chunk < grid->count; chunk++) free(chart->depths[chunk]);
    free(chart->depths);
    free(chart->states);
    free(chart->rates);
}

hex_cut hex_cut_as_felt(const hex_cut *cut, hex_point origin) {
    const hex_point last = {origin.x + CHUNK_X - 1, origin.y + CHUNK_Y - 1, origin.z + CHUNK_Z - 1};
    if (hex_is_cut_away(cut, origin) && hex_is_cut_away(cut, last)) return (hex_cut){.axis = HEX_AXIS_X, .at = -1};
    bool touched = hex_is_cut_away(cut, (hex_point){origin.x - 1, origin.y - 1, origin.z - 1}) ||
                   hex_is_cut_away(cut, (hex_point){last.x + 1, last.y + 1, last.z + 1});
    return touched ? *cut : (hex_cut){0};
}

bool hex_chart_set_lens(hex_chart *chart, hex_replica *replica, const hex_lens *lens) {
    bool recolored = lens->mode != chart->lens.mode;
    if (!recolored && hex_cuts_agree(&lens->cut, &chart->lens.cut)) return false;
    FOR_CHUNKS (chunk, &replica->span, &replica->grid) {
        hex_point origin = hex_grid_origin(&replica->grid, chunk);
        hex_cut before = hex_cut_as_felt(&chart->lens.cut, origin), after = hex_cut_as_felt(&lens->cut, origin);
        if (recolored || !hex_cuts_agree(&before, &after)) hex_dirty_mark(&replica->dirty, chunk, HEX_DIRTY_BORDER);
        if (recolored) hex_chart_forget_depths(chart, chunk);
    }
    chart->lens = *lens;
    hex_palette_init(&chart->palette, lens->mode, replica);
    return true;
}

static int plane_of(hex_mode mode) {
    static const int planes[HEX_MODES] = {[HEX_MODE_STRESS] = HEX_PLANE_STRESS,
                                          [HEX_MODE_HEAT] = HEX_PLANE_HEAT,
                                          [HEX_MODE_IMPURITY] = HEX_PLANE_IMPURITY,
                                          [HEX_MODE_MOTION] = HEX_PLANE_DIRECTION};
    return planes[mode];
}

static uint8_t rate_at(const hex_chart *chart, hex_point origin, hex_point at) {
    hex_point tile = {(origin.x + at.x) / HEX_RATE_TILE, (origin.y + at.y) / HEX_RATE_TILE,
                      (origin.z + at.z) / HEX_RATE_TILE};
    if (tile.x >= chart->tiles.x || tile.y >= chart->tiles.y || tile.z >= chart->tiles.z) return 0;
    return chart->rates[(tile.y * chart->tiles.z + tile.z) * chart->tiles.x + tile.x];
}

void hex_chart_set_rate(hex_chart *chart, hex_replica *replica, hex_point at, uint8_t rate) {
    const int32_t row = at.y / HEX_RATE_TILE * chart->tiles.z + at.z / HEX_RATE_TILE;
    uint8_t *kept = &chart->rates[row * chart->tiles.x + at.x / HEX_RATE_TILE];
    if (*kept != rate) hex_dirty_mark(&replica->dirty, hex_grid_chunk_of(&replica->grid, at), HEX_DIRTY_BORDER);
    *kept = rate;
}

uint8_t hex_chart_value(const hex_chart *chart, const hex_replica *replica, int32_t chunk, int cell) {
    const hex_chunk *cells = &replica->chunks[chunk];
    const hex_mode mode = chart->lens.mode;
    if (mode == HEX_MODE_CHUNKS) return chart->states[chunk];
    if (mode == HEX_MODE_RATE) return rate_at(chart, hex_grid_origin(&replica->grid, chunk), hex_cell_place(cell));
    if (mode == HEX_MODE_STRESS && chart->depths[chunk] &&
        replica->looks[hex_chunk_block(cells, cell) & HEX_NO_BLOCK].liquid)
        return chart->depths[chunk][cell];
    return hex_chunk_byte(cells, plane_of(mode), cell);
}

int hex_chart_plain_value(const hex_chart *chart) {
    const hex_mode mode = chart->lens.mode;
    return mode == HEX_MODE_HEAT ? HEX_AMBIENT_HEAT : mode && plane_of(mode) ? 0 : -1;
}

bool hex_chart_is_plain(const hex_chart *chart, const hex_chunk *chunk) {
    int plain = hex_chart_plain_value(chart), plane = plane_of(chart->lens.mode);
    return plain < 0 || (!chunk->planes[plane] && chunk->fill[plane] == plain);
}
