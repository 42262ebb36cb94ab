/* The methods by which a client gets batches of chunks. */
#include "daemon/methods/call.h"
#include "daemon/peer.h"
#include "daemon/report.h"
#include "grid/codec.h"
#include "wire/socket.h"

/* Returns whether there is one. */
static bool read_region(hex_method_call *call, hex_circle *region) {
    const hex_point size = call->daemon->scene->world->grid.size;
    int32_t at[2] = {size.x / 2, size.z / 2}, radius = 0;
    const bool has_place = hex_key_integers(&call->keys, "around", 2, "x z", at);
    const bool given = hex_key_integer(&call->keys, "distance", 0, HEX_FARTHEST, &radius);
    if (has_place) hex_keys_require(&call->keys, given, "a distance too, such as distance=200");
    *region = (hex_circle){at[0], at[1], radius};
    return given;
}

bool hex_subscribe_method(hex_method_call *call) {
    hex_topics topics = {0};
    hex_circle region;
    hex_key_boolean(&call->keys, "glaze", &topics.glaze);
    hex_key_boolean(&call->keys, "agents", &topics.agents);
    hex_key_boolean(&call->keys, "time", &topics.time);
    int32_t planes = HEX_GROUP_PLANES;
    hex_key_integer(&call->keys, "planes", HEX_GROUP_PLANES, UINT8_MAX, &planes);
    topics.planes = hex_first_planes(planes);
    const bool has_region = read_region(call, &region);
    if (!hex_keys_finish(&call->keys)) return false;
    hex_answer(call, json_pack("{s:i, s:o, s:o}", "protocol", HEX_PROTOCOL, "size",
                               hex_point_json(call->daemon->scene->world->grid.size), "chunk",
                               hex_point_json((hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z})));
    hex_feed_subscribe(call->connection, topics, has_region ? &region : NULL);
    return true;
}

static bool check_subscribed(const hex_method_call *call) {
    return hex_peer_of(call->connection)->subscriber ||
           hex_fail(call->keys.error, "%s: this connection has not subscribed", call->keys.section->title);
}

bool hex_region_method(hex_method_call *call) {
    hex_circle region;
    hex_keys_require(&call->keys, read_region(call, &region), "a distance, such as distance=200");
    if (!hex_keys_finish(&call->keys)) return false;
    if (!check_subscribed(call)) return false;
    hex_feed_move(call->connection, region);
    return hex_answer(call, json_object());
}

bool hex_ack_method(hex_method_call *call) {
    if (!check_subscribed(call)) return false;
    hex_feed_acknowledge(call->connection);
    return hex_answer(call, json_object());
}

bool hex_backlog_method(hex_method_call *call) {
    if (!check_subscribed(call)) return false;
    hex_feed_publish(call->daemon);
    return hex_answer(call,
                      json_pack("{s:I, s:i}", "tick", hex_tick_of(call), "chunks", hex_feed_backlog(call->connection)));
}
