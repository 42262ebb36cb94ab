/* Finds each cell's value in a view mode, and the chunks that a change of the view settings touches. */
#include "model/mode_data.h"

#include "base/memory.h"

void hex_mode_data_init(hex_mode_data *mode_data, const hex_grid *grid) {
    const hex_point size = grid->size;
    const hex_point tiles = {(size.x - 1) / HEX_RATE_TILE + 1, (size.y - 1) / HEX_RATE_TILE + 1,
                             (size.z - 1) / HEX_RATE_TILE + 1};
    *mode_data = (hex_mode_data){.fields = hex_new((size_t)grid->count, sizeof *mode_data->fields),
                                 .states = hex_new((size_t)grid->count, 1),
                                 .rates = hex_new((size_t)tiles.x * (size_t)tiles.y, (size_t)tiles.z),
                                 .tiles = tiles};
}

void hex_mode_data_forget_field(hex_mode_data *mode_data, int32_t chunk) {
    free(mode_data->fields[chunk]);
    mode_data->fields[chunk] = NULL;
}

void hex_mode_data_finish(hex_mode_data *mode_data, const hex_grid *grid) {
    for (int32_t chunk = 0; chunk < grid->count; chunk++) free(mode_data->fields[chunk]);
    free(mode_data->fields);
    free(mode_data->states);
    free(mode_data->rates);
}

hex_cut hex_cut_for_chunk(const hex_cut *cut, hex_point origin) {
    const hex_point last = {origin.x + CHUNK_X - 1, origin.y + CHUNK_Y - 1, origin.z + CHUNK_Z - 1};
    if (hex_is_cut_away(cut, origin) && hex_is_cut_away(cut, last)) return (hex_cut){.axis = HEX_AXIS_X, .at = -1};
    bool touched = hex_is_cut_away(cut, (hex_point){origin.x - 1, origin.y - 1, origin.z - 1}) ||
                   hex_is_cut_away(cut, (hex_point){last.x + 1, last.y + 1, last.z + 1});
    return touched ? *cut : (hex_cut){0};
}

bool hex_mode_data_set_settings(hex_mode_data *mode_data, hex_replica *replica, const hex_view_settings *settings) {
    bool recolored = settings->mode != mode_data->settings.mode;
    if (!recolored && hex_cuts_agree(&settings->cut, &mode_data->settings.cut)) return false;
    FOR_CHUNKS (chunk, &replica->span, &replica->grid) {
        hex_point origin = hex_grid_origin(&replica->grid, chunk);
        hex_cut before = hex_cut_for_chunk(&mode_data->settings.cut, origin),
                after = hex_cut_for_chunk(&settings->cut, origin);
        /* A liquid's surface may reach into another layer of chunks than the one that draws it. */
        const bool is_level = settings->cut.axis == HEX_AXIS_Y || mode_data->settings.cut.axis == HEX_AXIS_Y;
        const bool has_arrows = settings->mode == HEX_MODE_WIND && mode_data->fields[chunk];
        if (recolored || has_arrows || !hex_cuts_agree(&before, &after) ||
            (is_level && hex_replica_has_records_near(replica, chunk)))
            hex_dirty_mark(&replica->dirty, chunk, HEX_DIRTY_BORDER);
    }
    for (int32_t chunk = 0; recolored && chunk < replica->grid.count; chunk++)
        hex_mode_data_forget_field(mode_data, chunk);
    mode_data->settings = *settings;
    hex_palette_init(&mode_data->palette, settings->mode, replica);
    return true;
}

static int plane_of(hex_mode mode) {
    static const int planes[HEX_MODES] = {[HEX_MODE_STRESS] = HEX_PLANE_STRESS,
                                          [HEX_MODE_HEAT] = HEX_PLANE_HEAT,
                                          [HEX_MODE_IMPURITY] = HEX_PLANE_IMPURITY,
                                          [HEX_MODE_MOTION] = HEX_PLANE_DIRECTION,
                                          [HEX_MODE_STATE] = HEX_PLANE_STATE};
    return planes[mode];
}

static uint8_t rate_at(const hex_mode_data *mode_data, hex_point origin, hex_point at) {
    hex_point tile = {(origin.x + at.x) / HEX_RATE_TILE, (origin.y + at.y) / HEX_RATE_TILE,
                      (origin.z + at.z) / HEX_RATE_TILE};
    if (tile.x >= mode_data->tiles.x || tile.y >= mode_data->tiles.y || tile.z >= mode_data->tiles.z) return 0;
    return mode_data->rates[(tile.y * mode_data->tiles.z + tile.z) * mode_data->tiles.x + tile.x];
}

void hex_mode_data_set_rate(hex_mode_data *mode_data, hex_replica *replica, hex_point at, uint8_t rate) {
    const int32_t row = at.y / HEX_RATE_TILE * mode_data->tiles.z + at.z / HEX_RATE_TILE;
    uint8_t *kept = &mode_data->rates[row * mode_data->tiles.x + at.x / HEX_RATE_TILE];
    if (*kept != rate) hex_dirty_mark(&replica->dirty, hex_grid_chunk_of(&replica->grid, at), HEX_DIRTY_BORDER);
    *kept = rate;
}

bool hex_mode_data_set_daylight(hex_mode_data *mode_data, hex_replica *replica, uint8_t daylight) {
    const bool shows = daylight != mode_data->daylight && mode_data->settings.mode == HEX_MODE_LIGHT;
    mode_data->daylight = daylight;
    if (!shows) return false;
    FOR_CHUNKS (chunk, &replica->span, &replica->grid)
        if (mode_data->fields[chunk]) hex_dirty_mark(&replica->dirty, chunk, HEX_DIRTY_BORDER);
    return true;
}

static bool is_fluid(const hex_replica *replica, const hex_chunk *chunk, int cell) {
    const hex_appearance *look = &replica->looks[hex_chunk_block(chunk, cell) & HEX_NO_BLOCK];
    return look->liquid || look->gas;
}

uint8_t hex_mode_data_value(const hex_mode_data *mode_data, const hex_replica *replica, int32_t chunk, int cell) {
    const hex_chunk *cells = &replica->chunks[chunk];
    const hex_mode mode = mode_data->settings.mode;
    if (mode == HEX_MODE_CHUNKS) return mode_data->states[chunk];
    if (mode == HEX_MODE_RATE) return rate_at(mode_data, hex_grid_origin(&replica->grid, chunk), hex_cell_place(cell));
    if (mode == HEX_MODE_WIND) return HEX_NO_WIND;
    if (mode == HEX_MODE_LIGHT) return mode_data->fields[chunk] ? mode_data->fields[chunk][cell] : mode_data->daylight;
    if (mode == HEX_MODE_PRESSURE)
        return mode_data->fields[chunk] && is_fluid(replica, cells, cell) ? mode_data->fields[chunk][cell]
                                                                          : HEX_NO_PRESSURE;
    if (mode == HEX_MODE_STRESS && mode_data->fields[chunk] &&
        replica->looks[hex_chunk_block(cells, cell) & HEX_NO_BLOCK].liquid)
        return mode_data->fields[chunk][cell];
    return hex_chunk_byte(cells, plane_of(mode), cell);
}

int hex_mode_data_plain_value(const hex_mode_data *mode_data) {
    const hex_mode mode = mode_data->settings.mode;
    if (mode == HEX_MODE_PRESSURE) return HEX_NO_PRESSURE;
    if (mode == HEX_MODE_WIND) return HEX_NO_WIND;
    return mode == HEX_MODE_HEAT ? HEX_AMBIENT_HEAT : mode && plane_of(mode) ? 0 : -1;
}

bool hex_mode_data_is_plain(const hex_mode_data *mode_data, const hex_replica *replica, int32_t index) {
    if (mode_data->settings.mode == HEX_MODE_PRESSURE) return !mode_data->fields[index];
    if (mode_data->settings.mode == HEX_MODE_WIND) return true;
    const hex_chunk *chunk = &replica->chunks[index];
    int plain = hex_mode_data_plain_value(mode_data), plane = plane_of(mode_data->settings.mode);
    return plain < 0 || (!chunk->planes[plane] && chunk->fill[plane] == plain);
}
