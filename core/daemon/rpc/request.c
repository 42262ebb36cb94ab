/* Parses a line as a request. docs/protocol.md states the limits. */
#include "daemon/rpc/request.h"

#include <string.h>

#include "base/memory.h"
#include "daemon/rpc/numbers.h"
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

/* The line is parsed once more, as it was typed, so that the error has the client's own places and words. */
static void explain_syntax(char *text, hex_error *error) {
    json_error_t problem;
    hex_blank_huge_numbers(text);
    json_decref(json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &problem));
    hex_error_set(error, "not JSON, at byte %d: %s", problem.position, problem.text);
}

/* `text` is the line up to its first NUL. Its numbers come as their offsets. */
static json_t *parse(char *text, size_t size, hex_error *error) {
    if (strlen(text) < size) {
        hex_error_set(error, "not JSON, at byte %zu: a NUL", strlen(text));
        return NULL;
    }
    json_t *json = hex_load_number_offsets(text, MOST_VALUES);
    if (!json) explain_syntax(text, error);
    return json;
}

int hex_rpc_request_parse(hex_rpc_request *request, const char *line, size_t size, hex_error *error) {
    char *text = memcpy(hex_new(size + 1, 1), line, size);
    json_t *json = check_bulk(line, size, error) ? parse(text, size, error) : NULL, *id = json_object_get(json, "id");
    *request = (hex_rpc_request){.json = json,
                                 .method = json_string_value(json_object_get(json, "method")),
                                 .params = json_object_get(json, "params")};
    if (json_is_integer(id)) request->id = hex_number_as_typed(text, id);
    if (json_is_string(id) || json_is_null(id)) request->id = json_dumps(id, JSON_ENCODE_ANY);
    hex_numbers_to_strings(text, request->params);
    free(text);
    if (request->method && (request->id || !id)) return 0;
    if (!request->id) request->id = hex_copy_text(HEX_RPC_NULL_ID);
    if (!json) return HEX_RPC_NOT_JSON;
    hex_error_set(error, "a line must be one object, with a \"method\" and an \"id\" that is a string or a number");
    return HEX_RPC_BAD_REQUEST;
}

void hex_rpc_request_finish(hex_rpc_request *request) {
    json_decref(request->json);
    free(request->id);
}
