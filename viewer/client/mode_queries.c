/* Rounds of `field` and `activity` calls, spaced so that answering takes a small share of the daemon's time. */
#include "client/mode_queries.h"

#include "base/clock.h"

enum { FOLLOW_ID = HEX_FIRST_PROBE_ID, ACTIVITY_ID, FIRST_FIELD_ID }; /* a chunk's number is added to the last */
enum { MOST_UNANSWERED = 16 };

/* Between two rounds there are at least this many seconds, and this many times as long as the first took. */
static const double LEAST_GAP = 0.1, GAP_FACTOR = 3;
/* Seconds for which the last batch counts as new. A slow viewer takes batches less often than it asks. */
static const double LINGERING = 1;

void hex_probe_init(hex_probe *probe, hex_mirror *mirror) {
    const int32_t count = mirror->replica->grid.count;
    *probe = (hex_probe){.mirror = mirror, .changes = 1, .sounded = hex_new((size_t)count, sizeof *probe->sounded)};
    hex_dirty_init(&probe->wanted, count);
}

void hex_probe_finish(hex_probe *probe) {
    free(probe->sounded);
    hex_dirty_finish(&probe->wanted);
}

static hex_mode mode_of(const hex_probe *probe) { return probe->mirror->chart.lens.mode; }

static bool is_needed(const hex_probe *probe) {
    return mode_of(probe) == HEX_MODE_STRESS || mode_of(probe) == HEX_MODE_CHUNKS || mode_of(probe) == HEX_MODE_RATE;
}

/* A depth hangs on the top of its body, which may lie in any other chunk. */
void hex_probe_note_change(hex_probe *probe) {
    probe->stale = is_needed(probe);
    probe->changed = hex_seconds();
    probe->changes++;
}

void hex_probe_note_move(hex_probe *probe) {
    probe->stale |= mode_of(probe) == HEX_MODE_RATE || mode_of(probe) == HEX_MODE_CHUNKS;
}

void hex_probe_note_lens(hex_probe *probe, bool new_mode) {
    if (!new_mode && mode_of(probe) != HEX_MODE_STRESS) return;
    if (new_mode) {
        int32_t chunk = 0;
        unsigned reasons = 0;
        while (hex_dirty_take(&probe->wanted, &chunk, &reasons)) continue;
        hex_probe_note_change(probe);
        probe->dirty_from = probe->mirror->batches;
        probe->awaited = false;
    }
    probe->stale = probe->urgent = is_needed(probe);
}

void hex_probe_hurry(hex_probe *probe) {
    hex_probe_note_change(probe);
    probe->urgent = probe->stale;
}

static bool has_liquid(const hex_replica *replica, const hex_chunk *chunk) {
    for (int cell = 0; cell < (hex_chunk_has_one_block(chunk) ? 1 : CHUNK_CELLS); cell++)
        if (replica->looks[hex_chunk_block(chunk, cell)].liquid) return true;
    return false;
}

static void find_wanted(hex_probe *probe) {
    const hex_replica *replica = probe->mirror->replica;
    FOR_CHUNKS (chunk, &replica->span, &replica->grid)
        if (probe->sounded[chunk] != probe->changes && hex_holdings_show(&probe->mirror->holdings, chunk) &&
            !hex_mesh_is_blank(replica, &probe->mirror->chart, chunk) && has_liquid(replica, &replica->chunks[chunk]))
            hex_dirty_mark(&probe->wanted, chunk, HEX_DIRTY_CELLS);
}

static bool call(hex_probe *probe, hex_client *client, int id, const char *method, json_t *params, hex_error *error) {
    probe->unanswered++;
    return hex_client_send(client, id, method, params, error);
}

static bool ask_for_depths(hex_probe *probe, hex_client *client, hex_error *error) {
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (probe->unanswered < MOST_UNANSWERED && hex_dirty_take(&probe->wanted, &chunk, &reasons)) {
        const hex_point at = hex_grid_origin(&probe->mirror->replica->grid, chunk);
        probe->sounded[chunk] = probe->changes;
        json_t *params = json_pack("{s:s, s:[iiiiii]}", "name", "stress", "box", at.x, at.y, at.z, at.x + CHUNK_X - 1,
                                   at.y + CHUNK_Y - 1, at.z + CHUNK_Z - 1);
        if (!call(probe, client, FIRST_FIELD_ID + chunk, "field", params, error)) return false;
    }
    return true;
}

/* The far corner of the box of cells that `activity` is asked for. */
static hex_point last_asked(const hex_probe *probe) {
    const hex_point size = probe->mirror->replica->grid.size;
    return (hex_point){HEX_MIN(probe->asked.end_x * CHUNK_X, size.x) - 1, size.y - 1,
                       HEX_MIN(probe->asked.end_z * CHUNK_Z, size.z) - 1};
}

static bool ask_for_activity(hex_probe *probe, hex_client *client, hex_error *error) {
    const hex_replica *replica = probe->mirror->replica;
    probe->asked = replica->span.end_x ? replica->span : (hex_span){0, 0, 1, 1};
    const hex_point last = last_asked(probe);
    json_t *params =
        json_pack("{s:[iiiiii]}", "box", probe->asked.x * CHUNK_X, 0, probe->asked.z * CHUNK_Z, last.x, last.y, last.z);
    return call(probe, client, ACTIVITY_ID, "activity", params, error);
}

static bool begin_round(hex_probe *probe, hex_client *client, hex_error *error) {
    probe->began = hex_seconds();
    probe->awaited = probe->urgent;
    probe->stale = probe->urgent = false;
    if (!probe->following && !call(probe, client, FOLLOW_ID, "follow", NULL, error)) return false;
    probe->following = true;
    if (mode_of(probe) != HEX_MODE_STRESS) return ask_for_activity(probe, client, error);
    find_wanted(probe);
    probe->due = probe->began + LEAST_GAP;
    probe->awaited &= probe->unanswered || probe->wanted.count;
    return true;
}

bool hex_probe_ask(hex_probe *probe, hex_client *client, int *patience, hex_error *error) {
    *patience = -1;
    if (probe->stale && probe->mirror->ready && !probe->unanswered && !probe->wanted.count) {
        const double left = probe->urgent ? 0 : probe->due - hex_seconds();
        if (left > 0)
            *patience = (int)(left * 1000) + 1;
        else if (!begin_round(probe, client, error))
            return false;
    }
    return ask_for_depths(probe, client, error);
}

static bool read_state(hex_probe *probe, json_t *state) {
    int paused = 0, resting = 0;
    if (json_unpack(state, "{s:b, s:b}", "paused", &paused, "resting", &resting) != 0) return false;
    probe->paused = paused;
    probe->ticking = !paused && !resting;
    return true;
}

bool hex_probe_take_state(hex_probe *probe, json_t *state, hex_error *error) {
    hex_probe_note_change(probe);
    return read_state(probe, state) || hex_fail(error, "the daemon's state is damaged");
}

static int digit_of(char letter) {
    return letter >= '0' && letter <= '9' ? letter - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : 256;
}

static bool read_depths(hex_mirror *mirror, int32_t chunk, json_t *result) {
    const json_t *data = json_object_get(result, "data");
    if (json_string_length(data) != 2 * (size_t)CHUNK_CELLS) return false;
    const char *digits = json_string_value(data);
    uint8_t depths[CHUNK_CELLS], **kept = &mirror->chart.depths[chunk];
    for (size_t cell = 0; cell < CHUNK_CELLS; cell++) {
        const int depth = 16 * digit_of(digits[2 * cell]) + digit_of(digits[2 * cell + 1]);
        if (depth > HEX_MAX_STRESS) return false;
        depths[cell] = (uint8_t)depth;
    }
    if (mirror->chart.lens.mode != HEX_MODE_STRESS || !hex_holdings_show(&mirror->holdings, chunk) ||
        (*kept && memcmp(*kept, depths, sizeof depths) == 0))
        return true;
    free(*kept);
    *kept = hex_copy(depths, sizeof depths);
    hex_dirty_mark(&mirror->replica->dirty, chunk, HEX_DIRTY_BORDER);
    return true;
}

static bool read_states(hex_probe *probe, const json_t *awake, uint64_t tick) {
    enum { LISTED = 0x80 }; /* in a state, for as long as this takes */
    hex_mirror *mirror = probe->mirror;
    const hex_grid *grid = &mirror->replica->grid;
    uint8_t *states = mirror->chart.states;
    bool sound = json_is_array(awake);
    for (size_t i = 0; sound && i < json_array_size(awake); i++) {
        const json_int_t chunk = json_integer_value(json_array_get(awake, i));
        sound = json_is_integer(json_array_get(awake, i)) && chunk >= 0 && chunk < grid->count &&
                hex_span_holds(&probe->asked, grid, (int32_t)chunk);
        if (sound) states[chunk] |= LISTED;
    }
    /* In a paused world the last changes stay on show, until a tick passes that makes none. */
    uint64_t from = probe->ticking ? probe->dirty_from : UINT64_MAX;
    if (probe->paused ? tick == mirror->tick : probe->ticking && hex_seconds() < probe->changed + LINGERING)
        from = HEX_MIN(from, mirror->batches);
    from = HEX_MAX(from, 1);
    probe->dirty_from = mirror->batches + 1;
    FOR_CHUNKS (chunk, &probe->asked, grid) {
        const uint8_t state =
            (states[chunk] & LISTED ? HEX_CHUNK_AWAKE : 0) | (mirror->changed_in[chunk] >= from ? HEX_CHUNK_DIRTY : 0);
        if (state != (states[chunk] & ~LISTED)) hex_dirty_mark(&mirror->replica->dirty, chunk, HEX_DIRTY_BORDER);
        states[chunk] = state;
    }
    return sound;
}

static bool read_rates(hex_probe *probe, const json_t *runs) {
    hex_mirror *mirror = probe->mirror;
    const hex_point first = {probe->asked.x * CHUNK_X, 0, probe->asked.z * CHUNK_Z}, last = last_asked(probe);
    const int32_t wide = (last.x - first.x) / HEX_RATE_TILE + 1, deep = (last.z - first.z) / HEX_RATE_TILE + 1;
    const int32_t count = wide * deep * mirror->chart.tiles.y;
    int32_t tile = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_int_t length = 0, period = 0;
        if (json_unpack(json_array_get(runs, i), "[II]", &length, &period) != 0 || length < 0 ||
            length > count - tile || period < 1 || period > UINT32_MAX)
            return false;
        for (const uint8_t rate = hex_rate_value((uint32_t)period); length--; tile++) {
            const hex_point at = {first.x + tile % wide * HEX_RATE_TILE, tile / wide / deep * HEX_RATE_TILE,
                                  first.z + tile / wide % deep * HEX_RATE_TILE};
            hex_chart_set_rate(&mirror->chart, mirror->replica, at, rate);
        }
    }
    return tile == count;
}

static bool read_activity(hex_probe *probe, json_t *result) {
    json_int_t tick = 0, tile = 0;
    if (json_unpack(result, "{s:I, s:I}", "tick", &tick, "tile", &tile) != 0 || tile != HEX_RATE_TILE) return false;
    if (mode_of(probe) == HEX_MODE_RATE) return read_rates(probe, json_object_get(result, "periods"));
    if (mode_of(probe) != HEX_MODE_CHUNKS) return true;
    probe->stale |= probe->ticking; /* a chunk can wake or fall asleep with no cell changing */
    return read_states(probe, json_object_get(result, "awake"), (uint64_t)tick);
}

bool hex_probe_take_answer(hex_probe *probe, json_t *answer, hex_error *refusal, hex_error *error) {
    const json_int_t id = json_integer_value(json_object_get(answer, "id"));
    if (!probe->unanswered || id < FOLLOW_ID || id >= FIRST_FIELD_ID + probe->mirror->replica->grid.count)
        return hex_fail(error, "a message is neither a notification nor an answer to a call");
    if (!--probe->unanswered && !probe->wanted.count) {
        const double now = hex_seconds();
        probe->due = now + HEX_CLAMP(GAP_FACTOR * (now - probe->began), LEAST_GAP, 10);
        probe->awaited = false;
    }
    const char *reason = NULL;
    if (json_unpack(answer, "{s:{s:s}}", "error", "message", &reason) == 0) {
        hex_error_set(refusal, "the daemon cannot serve this view mode: %s", reason);
        return true;
    }
    json_t *result = json_object_get(answer, "result");
    bool sound = id == FOLLOW_ID     ? read_state(probe, result)
                 : id == ACTIVITY_ID ? read_activity(probe, result)
                                     : read_depths(probe->mirror, (int32_t)(id - FIRST_FIELD_ID), result);
    return sound || hex_fail(error, "the answer to `%s` is damaged",
                             id == FOLLOW_ID     ? "follow"
                             : id == ACTIVITY_ID ? "activity"
                                                 : "field");
}
