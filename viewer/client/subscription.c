/* Reads the daemon's messages, and trusts none of their numbers. The next batch is asked for only once the render
 * thread has taken the last, so a world that changes faster than it is drawn is merged by the daemon, at no cost here.
 */
#include "client/subscription.h"

#include <math.h>
#include <sys/eventfd.h>

#include "base/clock.h"
#include "wire/batch.h"
#include "wire/socket.h"

enum { BACKLOG_ID = HEX_FIRST_QUERY_ID - 1 };

static void post_status(hex_subscription *self) {
    hex_update_queue_post_status(self->queue, true, false, self->problem.text[0] ? &self->problem : &self->notice);
}

static bool take_chunks(hex_subscription *self, json_t *params) {
    json_int_t tick = 0, count = 0, bytes = 0;
    if (json_unpack(params, "{s:I, s:I, s:I}", "tick", &tick, "count", &count, "bytes", &bytes) != 0 || tick < 0 ||
        bytes < 1 || bytes > HEX_BATCH_LIMIT)
        return hex_fail(&self->error, "a batch of chunks is damaged or too large");
    if (!hex_client_await(&self->client, (size_t)bytes, &self->error) ||
        !hex_batch_unpack(self->client.inbox.items, (size_t)bytes, &self->batch, &self->error) ||
        !hex_chunk_pipeline_take_batch(self->pipeline, &self->batch, count, &self->error))
        return false;
    hex_bytes_drop(&self->client.inbox, (size_t)bytes);
    self->pipeline->tick = (uint64_t)tick;
    self->owes_ack = true;
    self->shown = false;
    if (self->sync.phase == HEX_SYNC_BEHIND) self->sync.phase = HEX_SYNC_DUE;
    hex_mode_queries_note_change(&self->queries);
    return true;
}

static bool take_blocks(hex_subscription *self, json_t *params) {
    hex_mode_queries_note_change(&self->queries);
    return hex_chunk_pipeline_take_blocks(self->pipeline, params, &self->error);
}

static bool take_agents(hex_subscription *self, json_t *params) {
    hex_chunk_pipeline *pipeline = self->pipeline;
    pipeline->agents_are_new = true;
    return hex_agent_list_read(&pipeline->agents, params, pipeline->blocks, &pipeline->replica->grid, &self->error);
}

static bool take_time(hex_subscription *self, json_t *params) {
    json_int_t day = 0, level = 0;
    double hour = 0;
    if (json_unpack(params, "{s:I, s:F, s:I}", "day", &day, "hour", &hour, "daylight", &level) != 0 || hour < 0 ||
        hour > 24 || level < 0 || level > HEX_MAX_LIGHT)
        return hex_fail(&self->error, "the time of day is damaged");
    hex_update_queue_post_time(self->queue, day > 0, (float)hour - 12);
    if (hex_mode_data_set_daylight(&self->pipeline->mode_data, self->pipeline->replica, (uint8_t)level))
        hex_mode_queries_note_change(&self->queries);
    return true;
}

static bool take_state(hex_subscription *self, json_t *params) {
    return hex_mode_queries_take_state(&self->queries, params, &self->error);
}

static bool take_glaze_update(hex_subscription *self, const char *method, json_t *params) {
    enum { MOST_HELD_POURS = 1 << 16 };
    hex_glaze_update *update = &self->pipeline->glaze;
    if (update->recipe.pours.count > MOST_HELD_POURS)
        return hex_fail(&self->error, "pours of glaze come, but no world");
    if (!hex_glaze_update_read(update, method, params, &self->client, &self->error)) return false;
    hex_chunk_pipeline_post_glaze(self->pipeline);
    return true;
}

static bool take_glaze(hex_subscription *self, json_t *params) { return take_glaze_update(self, "glaze", params); }
static bool take_pour(hex_subscription *self, json_t *params) { return take_glaze_update(self, "pour", params); }

/* An error stays on show for as long as it stands, whatever notices come. */
static bool take_problem(hex_subscription *self, json_t *params) {
    const json_t *text = json_object_get(params, "text");
    if (!json_is_string(text) && !json_is_null(text)) return hex_fail(&self->error, "the daemon's problem is damaged");
    hex_error_set(&self->problem, "%s", json_is_string(text) ? json_string_value(text) : "");
    post_status(self);
    return true;
}

static bool take_notice(hex_subscription *self, json_t *params) {
    const char *text = NULL, *severity = NULL;
    if (json_unpack(params, "{s:s, s:s}", "text", &text, "severity", &severity) != 0)
        return hex_fail(&self->error, "a notice is damaged");
    if (strcmp(severity, "log") == 0) return true;
    hex_error_set(&self->notice, "%s", strcmp(severity, "error") == 0 ? "" : text);
    post_status(self);
    return true;
}

/* A running world may always have a backlog, so the sync ends as soon as the tick has moved on. */
static bool take_backlog(hex_subscription *self, json_t *answer) {
    json_int_t tick = 0, chunks = 0;
    if (json_unpack(answer, "{s:{s:I, s:I}}", "result", "tick", &tick, "chunks", &chunks) != 0)
        return hex_fail(&self->error, "the daemon cannot tell its backlog; use the viewer that came with it");
    if (self->sync.tick < 0) self->sync.tick = tick;
    self->sync.phase = chunks && tick == self->sync.tick ? HEX_SYNC_BEHIND : HEX_SYNC_CAUGHT_UP;
    if (self->sync.phase == HEX_SYNC_CAUGHT_UP) hex_mode_queries_hurry(&self->queries);
    return true;
}

static bool take_answer(hex_subscription *self, json_t *answer) {
    if (self->sync.phase == HEX_SYNC_ASKED && json_integer_value(json_object_get(answer, "id")) == BACKLOG_ID)
        return take_backlog(self, answer);
    if (!hex_mode_queries_take_answer(&self->queries, answer, &self->notice, &self->error)) return false;
    post_status(self);
    return true;
}

static bool take_message(hex_subscription *self) {
    static const struct {
        const char *method;
        bool (*take)(hex_subscription *self, json_t *params);
    } notifications[] = {{"chunks", take_chunks},   {"blocks", take_blocks}, {"state", take_state},
                         {"problem", take_problem}, {"notice", take_notice}, {"glaze", take_glaze},
                         {"pour", take_pour},       {"agents", take_agents}, {"time", take_time}};
    json_t *message = hex_client_receive(&self->client, &self->error);
    if (!message) return false;
    const char *method = json_string_value(json_object_get(message, "method"));
    bool sound = method || take_answer(self, message);
    for (size_t i = 0; method && i < HEX_COUNT(notifications); i++)
        if (strcmp(method, notifications[i].method) == 0)
            sound = notifications[i].take(self, json_object_get(message, "params"));
    json_decref(message);
    return sound;
}

static bool read_grid(json_t *result, hex_grid *grid, hex_error *error) {
    json_int_t protocol = 0, size[3] = {0}, chunk[3] = {0};
    if (json_unpack(result, "{s:I, s:[III], s:[III]}", "protocol", &protocol, "size", &size[0], &size[1], &size[2],
                    "chunk", &chunk[0], &chunk[1], &chunk[2]) != 0 ||
        protocol != HEX_PROTOCOL || chunk[0] != CHUNK_X || chunk[1] != CHUNK_Y || chunk[2] != CHUNK_Z)
        return hex_fail(error, "the daemon is of another version; use the viewer that came with it");
    int32_t sides[3];
    for (int axis = 0; axis < 3; axis++) sides[axis] = (int32_t)HEX_CLAMP(size[axis], 0, INT32_MAX);
    return hex_grid_init(grid, (hex_point){sides[0], sides[1], sides[2]}) ||
           hex_fail(error, "no world can have the size %lld %lld %lld", size[0], size[1], size[2]);
}

bool hex_subscription_start(hex_subscription *self) {
    int code = 0;
    hex_grid grid;
    /* The world's size is not yet known, so the region starts at its middle. */
    const int32_t distance = hex_observer_distance(self->observer);
    json_t *params = json_pack("{s:b, s:b, s:b, s:i}", "glaze", true, "time", true, "agents", true, "distance",
                               distance + HEX_PREFETCH + HEX_NEIGHBOUR_REACH);
    json_object_set_new(params, "planes", json_integer(CHUNK_PLANES));
    json_t *result = hex_client_call(&self->client, "subscribe", params, &code, &self->error);
    bool sound = result && read_grid(result, &grid, &self->error);
    json_decref(result);
    if (!sound) return false;
    self->pipeline =
        hex_chunk_pipeline_create(&grid, hex_view_range_of(&grid, NULL, distance), self->queue, self->log_meshes);
    hex_mode_queries_init(&self->queries, self->pipeline);
    post_status(self);
    hex_observer_repeat(self->observer);
    return true;
}

static bool follow_camera(hex_subscription *self) {
    hex_chunk_pipeline *pipeline = self->pipeline;
    const hex_view_range range = hex_observer_range(self->observer, &pipeline->replica->grid);
    hex_mode_queries_note_move(&self->queries);
    if (!hex_view_range_has_moved(&pipeline->range, &range)) return true;
    hex_chunk_pipeline_set_range(pipeline, range);
    json_t *params = json_pack("{s:[ii], s:i}", "around", range.circle.x, range.circle.z, "distance",
                               range.circle.radius + HEX_PREFETCH + HEX_NEIGHBOUR_REACH);
    return hex_client_send(&self->client, 0, "region", params, &self->error);
}

static bool advance_sync(hex_subscription *self) {
    hex_sync *sync = &self->sync;
    if (sync->phase == HEX_SYNC_CAUGHT_UP && !hex_mode_queries_are_awaited(&self->queries) &&
        !self->pipeline->replica->dirty.count && hex_update_queue_is_drained(self->queue)) {
        hex_update_queue_complete_ticket(self->queue, sync->ticket);
        sync->phase = HEX_SYNC_IDLE;
    }
    const uint64_t ticket = hex_update_queue_open_ticket(self->queue);
    if (sync->phase == HEX_SYNC_IDLE && ticket) *sync = (hex_sync){HEX_SYNC_DUE, ticket, -1};
    if (sync->phase != HEX_SYNC_DUE) return true;
    sync->phase = HEX_SYNC_ASKED;
    return hex_client_send(&self->client, BACKLOG_ID, "backlog", NULL, &self->error);
}

bool hex_subscription_step(hex_subscription *self) {
    hex_chunk_pipeline *pipeline = self->pipeline;
    eventfd_t wakeups = 0;
    eventfd_read(self->queue->wake_fd, &wakeups);
    self->queue->idle_since = INFINITY;
    const hex_mode mode = pipeline->mode_data.settings.mode;
    if (hex_chunk_pipeline_take_settings(pipeline))
        hex_mode_queries_note_settings(&self->queries, pipeline->mode_data.settings.mode != mode);
    int timeout_ms = -1;
    if (!hex_mode_queries_ask(&self->queries, &self->client, &timeout_ms, &self->error)) return false;

    /* The ack is sent before publishing, or chunks that view mode queries keep recolouring could delay it for ever. */
    if (self->owes_ack && (!pipeline->ready || (self->shown && hex_update_queue_is_drained(self->queue)))) {
        self->owes_ack = false;
        if (!hex_client_send(&self->client, 0, "ack", NULL, &self->error)) return false;
    }
    if (!hex_mode_queries_are_awaited(&self->queries)) hex_chunk_pipeline_publish(pipeline);
    if (!self->shown && !pipeline->replica->dirty.count) {
        self->shown = true;
        timeout_ms = 0; /* if that made no mesh, nothing would signal `wake_fd` */
    }
    if (!advance_sync(self)) return false;

    hex_poll_result polled;
    self->queue->idle_since = hex_seconds();
    if (!hex_observer_report(self->observer, &self->client, self->queue->wake_fd, timeout_ms, &polled, &self->error))
        return false;
    if (polled.moved && !follow_camera(self)) return false;
    return !polled.readable || take_message(self);
}

void hex_subscription_finish(hex_subscription *self) {
    hex_client_finish(&self->client);
    hex_mode_queries_finish(&self->queries);
    hex_chunk_pipeline_destroy(self->pipeline);
    free(self->batch.items);
}
