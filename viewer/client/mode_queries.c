/* Rounds of `field` and `activity` calls, spaced so that answering takes a small share of the daemon's time. */
#include "client/mode_queries.h"

#include "base/clock.h"
#include "mesh/wind_arrows.h"

enum { FOLLOW_ID = HEX_FIRST_QUERY_ID, ACTIVITY_ID, FIRST_FIELD_ID }; /* a chunk's number is added to the last */
enum { MOST_UNANSWERED = 16 };

/* Between two rounds there are at least this many seconds, and this many times as long as the first took. */
static const double LEAST_GAP = 0.1, GAP_FACTOR = 3;
/* Seconds for which the last batch counts as new. A slow viewer takes batches less often than it asks. */
static const double LINGERING = 1;

void hex_mode_queries_init(hex_mode_queries *queries, hex_chunk_pipeline *pipeline) {
    const int32_t count = pipeline->replica->grid.count;
    *queries = (hex_mode_queries){
        .pipeline = pipeline, .changes = 1, .field_asked_at = hex_new((size_t)count, sizeof *queries->field_asked_at)};
    hex_dirty_init(&queries->wanted, count);
}

void hex_mode_queries_finish(hex_mode_queries *queries) {
    free(queries->field_asked_at);
    hex_dirty_finish(&queries->wanted);
}

static hex_mode mode_of(const hex_mode_queries *queries) { return queries->pipeline->mode_data.settings.mode; }

/* What a mode asks of `field`, for each chunk. */
static const struct {
    const char *name;
    int digits, step;
} fields[HEX_MODES] = {[HEX_MODE_STRESS] = {"stress", 2, 1},
                       [HEX_MODE_PRESSURE] = {"head", 4, 1},
                       [HEX_MODE_WIND] = {"wind", 6, HEX_WIND_STEP},
                       [HEX_MODE_LIGHT] = {"light", 2, 1}};

static bool needs_field(const hex_mode_queries *queries) { return fields[mode_of(queries)].name != NULL; }

static bool is_needed(const hex_mode_queries *queries) {
    return needs_field(queries) || mode_of(queries) == HEX_MODE_CHUNKS || mode_of(queries) == HEX_MODE_RATE;
}

/* A liquid's depth depends on its surface, which may lie in any other chunk, so every change outdates all depths.
 * So it is with pressure, wind and light. */
void hex_mode_queries_note_change(hex_mode_queries *queries) {
    queries->stale = is_needed(queries);
    queries->changed = hex_seconds();
    queries->changes++;
}

void hex_mode_queries_note_move(hex_mode_queries *queries) {
    queries->stale |= mode_of(queries) == HEX_MODE_RATE || mode_of(queries) == HEX_MODE_CHUNKS;
}

void hex_mode_queries_note_settings(hex_mode_queries *queries, bool new_mode) {
    if (!new_mode && !needs_field(queries)) return;
    if (new_mode) {
        int32_t chunk = 0;
        unsigned reasons = 0;
        while (hex_dirty_take(&queries->wanted, &chunk, &reasons)) continue;
        hex_mode_queries_note_change(queries);
        queries->dirty_from = queries->pipeline->batches;
        queries->awaited = false;
    }
    queries->stale = queries->urgent = is_needed(queries);
}

void hex_mode_queries_hurry(hex_mode_queries *queries) {
    hex_mode_queries_note_change(queries);
    queries->urgent = queries->stale;
}

static bool has_fluid(const hex_replica *replica, const hex_chunk *chunk, bool or_gas) {
    for (int cell = 0; cell < (hex_chunk_has_one_block(chunk) ? 1 : CHUNK_CELLS); cell++) {
        const hex_appearance *look = &replica->looks[hex_chunk_block(chunk, cell)];
        if (look->liquid || (or_gas && look->gas)) return true;
    }
    return false;
}

/* Only the outside of a region of gas is drawn. So the sky, which is most of a world, is not asked for. */
static bool is_amid_gas(const hex_replica *replica, const hex_cut *cut, int32_t chunk) {
    int32_t around[AROUND];
    hex_grid_around(&replica->grid, chunk, around);
    for (int which = 0; which < AROUND; which++) {
        const hex_chunk *cells = around[which] < 0 ? NULL : &replica->chunks[around[which]];
        if (cells && !(hex_chunk_has_one_block(cells) && replica->looks[hex_chunk_block(cells, 0)].gas)) return false;
    }
    return !hex_cut_for_chunk(cut, hex_grid_origin(&replica->grid, chunk)).axis;
}

static bool shows_field(const hex_mode_queries *queries, int32_t chunk) {
    const hex_replica *replica = queries->pipeline->replica;
    const hex_mode_data *mode_data = &queries->pipeline->mode_data;
    const hex_cut *cut = &mode_data->settings.cut;
    if (mode_of(queries) == HEX_MODE_WIND) return hex_may_have_arrows(replica, cut, chunk);
    if (mode_of(queries) == HEX_MODE_LIGHT) {
        const hex_cut own = hex_cut_for_chunk(cut, hex_grid_origin(&replica->grid, chunk));
        return (own.axis && own.at >= 0) || !hex_mesh_is_blank(replica, mode_data, chunk);
    }
    if (mode_of(queries) == HEX_MODE_STRESS)
        return !hex_mesh_is_blank(replica, mode_data, chunk) && has_fluid(replica, &replica->chunks[chunk], false);
    return mode_data->fields[chunk] ||
           (has_fluid(replica, &replica->chunks[chunk], true) && !is_amid_gas(replica, cut, chunk));
}

static void find_wanted(hex_mode_queries *queries) {
    const hex_replica *replica = queries->pipeline->replica;
    FOR_CHUNKS (chunk, &replica->span, &replica->grid)
        if (queries->field_asked_at[chunk] != queries->changes &&
            hex_residency_is_meshable(&queries->pipeline->residency, chunk) && shows_field(queries, chunk))
            hex_dirty_mark(&queries->wanted, chunk, HEX_DIRTY_CELLS);
}

static bool call(hex_mode_queries *queries, hex_client *client, int id, const char *method, json_t *params,
                 hex_error *error) {
    queries->unanswered++;
    return hex_client_send(client, id, method, params, error);
}

static bool ask_for_fields(hex_mode_queries *queries, hex_client *client, hex_error *error) {
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (queries->unanswered < MOST_UNANSWERED && hex_dirty_take(&queries->wanted, &chunk, &reasons)) {
        const hex_point at = hex_grid_origin(&queries->pipeline->replica->grid, chunk);
        queries->field_asked_at[chunk] = queries->changes;
        json_t *params = json_pack("{s:s, s:i, s:[iiiiii]}", "name", fields[mode_of(queries)].name, "step",
                                   fields[mode_of(queries)].step, "box", at.x, at.y, at.z, at.x + CHUNK_X - 1,
                                   at.y + CHUNK_Y - 1, at.z + CHUNK_Z - 1);
        if (!call(queries, client, FIRST_FIELD_ID + chunk, "field", params, error)) return false;
    }
    return true;
}

/* The far corner of the box of cells that `activity` is asked for. */
static hex_point last_asked(const hex_mode_queries *queries) {
    const hex_point size = queries->pipeline->replica->grid.size;
    return (hex_point){HEX_MIN(queries->asked.end_x * CHUNK_X, size.x) - 1, size.y - 1,
                       HEX_MIN(queries->asked.end_z * CHUNK_Z, size.z) - 1};
}

static bool ask_for_activity(hex_mode_queries *queries, hex_client *client, hex_error *error) {
    const hex_replica *replica = queries->pipeline->replica;
    queries->asked = replica->span.end_x ? replica->span : (hex_span){0, 0, 1, 1};
    const hex_point last = last_asked(queries);
    json_t *params = json_pack("{s:[iiiiii]}", "box", queries->asked.x * CHUNK_X, 0, queries->asked.z * CHUNK_Z, last.x,
                               last.y, last.z);
    return call(queries, client, ACTIVITY_ID, "activity", params, error);
}

static bool begin_round(hex_mode_queries *queries, hex_client *client, hex_error *error) {
    queries->began = hex_seconds();
    queries->awaited = queries->urgent;
    queries->stale = queries->urgent = false;
    if (!queries->following && !call(queries, client, FOLLOW_ID, "follow", NULL, error)) return false;
    queries->following = true;
    queries->asked_for = mode_of(queries);
    if (!needs_field(queries)) return ask_for_activity(queries, client, error);
    find_wanted(queries);
    queries->due = queries->began + LEAST_GAP;
    queries->awaited &= queries->unanswered || queries->wanted.count;
    return true;
}

bool hex_mode_queries_ask(hex_mode_queries *queries, hex_client *client, int *timeout_ms, hex_error *error) {
    *timeout_ms = -1;
    if (queries->stale && queries->pipeline->ready && !queries->unanswered && !queries->wanted.count) {
        const double left = queries->urgent ? 0 : queries->due - hex_seconds();
        if (left > 0)
            *timeout_ms = (int)(left * 1000) + 1;
        else if (!begin_round(queries, client, error))
            return false;
    }
    return ask_for_fields(queries, client, error);
}

static bool read_state(hex_mode_queries *queries, json_t *state) {
    int paused = 0, resting = 0;
    if (json_unpack(state, "{s:b, s:b}", "paused", &paused, "resting", &resting) != 0) return false;
    queries->paused = paused;
    queries->ticking = !paused && !resting;
    return true;
}

bool hex_mode_queries_take_state(hex_mode_queries *queries, json_t *state, hex_error *error) {
    hex_mode_queries_note_change(queries);
    return read_state(queries, state) || hex_fail(error, "the daemon's state is damaged");
}

/* -1 if they are not all digits. */
static int number_of(const char *digits, int count) {
    int number = 0;
    for (const char *next = digits; next < digits + count; next++) {
        if (!(*next >= '0' && *next <= '9') && !(*next >= 'a' && *next <= 'f')) return -1;
        number = 16 * number + (*next <= '9' ? *next - '0' : *next - 'a' + 10);
    }
    return number;
}

/* Into the form of hex_mode_data's `fields`. Returns how many bytes that has, or 0 if the answer is damaged. */
static size_t decode_field(hex_mode mode, const json_t *data, uint8_t values[CHUNK_CELLS]) {
    const int step = fields[mode].step, digits = mode == HEX_MODE_PRESSURE ? 4 : 2;
    const size_t length = json_string_length(data), count = length / (size_t)digits;
    if (!step || length != (size_t)(fields[mode].digits * CHUNK_CELLS / (step * step * step))) return 0;
    const char *next = json_string_value(data);
    for (size_t i = 0; i < count; i++, next += digits) {
        const int number = number_of(next, digits);
        if (number < 0 || (mode == HEX_MODE_STRESS && number > HEX_MAX_STRESS)) return 0;
        values[i] = mode != HEX_MODE_PRESSURE ? (uint8_t)number
                    : number                  ? hex_pressure_value((float)(int16_t)number / HEX_PRESSURE_STEPS_)
                                              : HEX_NO_PRESSURE;
    }
    return count;
}

static bool read_field(hex_mode_queries *queries, int32_t chunk, json_t *result) {
    hex_chunk_pipeline *pipeline = queries->pipeline;
    const hex_mode mode = queries->asked_for;
    uint8_t values[CHUNK_CELLS], **kept = &pipeline->mode_data.fields[chunk];
    const size_t size = decode_field(mode, json_object_get(result, "data"), values);
    if (!size) return false;
    if (mode != mode_of(queries) || !hex_residency_is_meshable(&pipeline->residency, chunk)) return true;
    const bool is_plain = mode != HEX_MODE_STRESS && mode != HEX_MODE_LIGHT &&
                          values[0] == (mode == HEX_MODE_PRESSURE ? HEX_NO_PRESSURE : 0) &&
                          memcmp(values, values + 1, size - 1) == 0;
    if (*kept ? memcmp(*kept, values, size) == 0 : is_plain) return true;
    free(*kept);
    *kept = is_plain ? NULL : hex_copy(values, size);
    hex_dirty_mark(&pipeline->replica->dirty, chunk, HEX_DIRTY_BORDER);
    return true;
}

static bool read_states(hex_mode_queries *queries, const json_t *awake, uint64_t tick) {
    enum { LISTED = 0x80 }; /* a temporary flag in `states` */
    hex_chunk_pipeline *pipeline = queries->pipeline;
    const hex_grid *grid = &pipeline->replica->grid;
    uint8_t *states = pipeline->mode_data.states;
    bool sound = json_is_array(awake);
    for (size_t i = 0; sound && i < json_array_size(awake); i++) {
        const json_int_t chunk = json_integer_value(json_array_get(awake, i));
        sound = json_is_integer(json_array_get(awake, i)) && chunk >= 0 && chunk < grid->count &&
                hex_span_holds(&queries->asked, grid, (int32_t)chunk);
        if (sound) states[chunk] |= LISTED;
    }
    /* In a paused world the last changes stay on show, until a tick passes that makes none. */
    uint64_t from = queries->ticking ? queries->dirty_from : UINT64_MAX;
    if (queries->paused ? tick == pipeline->tick : queries->ticking && hex_seconds() < queries->changed + LINGERING)
        from = HEX_MIN(from, pipeline->batches);
    from = HEX_MAX(from, 1);
    queries->dirty_from = pipeline->batches + 1;
    FOR_CHUNKS (chunk, &queries->asked, grid) {
        const uint8_t state = (states[chunk] & LISTED ? HEX_CHUNK_AWAKE : 0) |
                              (pipeline->changed_in[chunk] >= from ? HEX_CHUNK_DIRTY : 0);
        if (state != (states[chunk] & ~LISTED)) hex_dirty_mark(&pipeline->replica->dirty, chunk, HEX_DIRTY_BORDER);
        states[chunk] = state;
    }
    return sound;
}

static bool read_rates(hex_mode_queries *queries, const json_t *runs) {
    hex_chunk_pipeline *pipeline = queries->pipeline;
    const hex_point first = {queries->asked.x * CHUNK_X, 0, queries->asked.z * CHUNK_Z}, last = last_asked(queries);
    const int32_t wide = (last.x - first.x) / HEX_RATE_TILE + 1, deep = (last.z - first.z) / HEX_RATE_TILE + 1;
    const int32_t count = wide * deep * pipeline->mode_data.tiles.y;
    int32_t tile = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_int_t length = 0, period = 0;
        if (json_unpack(json_array_get(runs, i), "[II]", &length, &period) != 0 || length < 0 ||
            length > count - tile || period < 1 || period > UINT32_MAX)
            return false;
        for (const uint8_t rate = hex_rate_value((uint32_t)period); length--; tile++) {
            const hex_point at = {first.x + tile % wide * HEX_RATE_TILE, tile / wide / deep * HEX_RATE_TILE,
                                  first.z + tile / wide % deep * HEX_RATE_TILE};
            hex_mode_data_set_rate(&pipeline->mode_data, pipeline->replica, at, rate);
        }
    }
    return tile == count;
}

static bool read_activity(hex_mode_queries *queries, json_t *result) {
    json_int_t tick = 0, tile = 0;
    if (json_unpack(result, "{s:I, s:I}", "tick", &tick, "tile", &tile) != 0 || tile != HEX_RATE_TILE) return false;
    if (mode_of(queries) == HEX_MODE_RATE) return read_rates(queries, json_object_get(result, "periods"));
    if (mode_of(queries) != HEX_MODE_CHUNKS) return true;
    queries->stale |= queries->ticking; /* a chunk can wake or fall asleep with no cell changing */
    return read_states(queries, json_object_get(result, "awake"), (uint64_t)tick);
}

bool hex_mode_queries_take_answer(hex_mode_queries *queries, json_t *answer, hex_error *refusal, hex_error *error) {
    const json_int_t id = json_integer_value(json_object_get(answer, "id"));
    if (!queries->unanswered || id < FOLLOW_ID || id >= FIRST_FIELD_ID + queries->pipeline->replica->grid.count)
        return hex_fail(error, "a message is neither a notification nor an answer to a call");
    if (!--queries->unanswered && !queries->wanted.count) {
        const double now = hex_seconds();
        queries->due = now + HEX_CLAMP(GAP_FACTOR * (now - queries->began), LEAST_GAP, 10);
        queries->awaited = false;
    }
    const char *reason = NULL;
    if (json_unpack(answer, "{s:{s:s}}", "error", "message", &reason) == 0) {
        hex_error_set(refusal, "the daemon cannot serve this view mode: %s", reason);
        return true;
    }
    json_t *result = json_object_get(answer, "result");
    bool sound = id == FOLLOW_ID     ? read_state(queries, result)
                 : id == ACTIVITY_ID ? read_activity(queries, result)
                                     : read_field(queries, (int32_t)(id - FIRST_FIELD_ID), result);
    return sound || hex_fail(error, "the answer to `%s` is damaged",
                             id == FOLLOW_ID     ? "follow"
                             : id == ACTIVITY_ID ? "activity"
                                                 : "field");
}
