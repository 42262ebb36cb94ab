/* Parses a line as a request. docs/protocol.md states the limits. */
#include "daemon/rpc/request.h"

#include <string.h>

#include "base/memory.h"
#include "wire/client.h"

enum {
    MOST_DEPTH = 64,
    MOST_VALUES = 1 << 14 /* parsed, each takes a hundred times the room of its text */
};

static bool check_bulk(const char *line, size_t size, hex_error *error) {
    int depth = 0, values = 1;
    bool quoted = false;
    for (size_t at = 0; at < size; at++) {
        const char letter = line[at];
        if (letter == '"') quoted = !quoted;
        if (quoted) {
            at += letter == '\\';
            continue;
        }
        const bool opens = letter == '[' || letter == '{';
        depth += opens - (letter == ']' || letter == '}');
        values += opens || letter == ',';
        if (depth > MOST_DEPTH) return hex_fail(error, "at byte %zu: a line may nest at most %d deep", at, MOST_DEPTH);
        if (values > MOST_VALUES)
            return hex_fail(error, "at byte %zu: a line may have at most %d values", at, MOST_VALUES);
    }
    return true;
}

static json_t *parse(const char *line, size_t size, hex_error *error) {
    json_error_t problem;
    if (!check_bulk(line, size, error)) return NULL;
    /* Jansson would overlook one after a number. */
    const char *zero = memchr(line, 0, size);
    json_t *request = zero ? NULL : json_loadb(line, size, JSON_DECODE_ANY, &problem);
    if (!request)
        hex_error_set(error, "not JSON, at byte %td: %s", zero ? zero - line : problem.position,
                      zero ? "a NUL" : problem.text);
    return request;
}

int hex_rpc_request_parse(hex_rpc_request *request, const char *line, size_t size, hex_error *error) {
    json_t *json = parse(line, size, error), *id = json_object_get(json, "id");
    const bool sound_id = json_is_string(id) || json_is_number(id) || json_is_null(id);
    *request = (hex_rpc_request){.json = json,
                                 .id = sound_id ? json_dumps(id, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) : NULL,
                                 .method = json_string_value(json_object_get(json, "method")),
                                 .params = json_object_get(json, "params")};
    if (request->method && (sound_id || !id)) return 0;
    if (!request->id) request->id = hex_copy_text(HEX_RPC_NULL_ID);
    if (!json) return HEX_RPC_NOT_JSON;
    hex_error_set(error, "a line must be one object, with a \"method\" and an \"id\" that is a string or a number");
    return HEX_RPC_BAD_REQUEST;
}

void hex_rpc_request_finish(hex_rpc_request *request) {
    json_decref(request->json);
    free(request->id);
}
