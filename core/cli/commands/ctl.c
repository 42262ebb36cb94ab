/* `hexworld ctl`: makes one call to the daemon. */
#include <limits.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/shared_options.h"
#include "scene/stamp_folder.h"
#include "wire/client.h"
#include "wire/socket.h"

/* The daemon has a working folder of its own. */
static json_t *path_json(const char *typed) {
    char *copy = hex_copy_text(typed), *folder = getcwd(NULL, 0);
    const char *given = hex_clean_value(copy, false);
    char *path = hex_path_join(folder && given[0] ? folder : ".", given);
    json_t *text = json_string(path);
    free(path);
    free(folder);
    free(copy);
    return text;
}

static bool names_a_file(const char *method, const char *word) {
    if (strcmp(method, "pack") == 0) return strncasecmp(word, "file=", 5) == 0;
    const char *dot = strncasecmp(word, "shape.", 6) == 0 ? strchr(word + 6, '.') : NULL;
    const bool paints = strcmp(method, "paint") == 0 || strcmp(method, "paste") == 0 || strcmp(method, "stamp") == 0;
    const char *key = paints ? word : dot && strcmp(method, "set") == 0 ? dot + 1 : "";
    if (strncasecmp(key, "stamp=", 6) == 0) return hex_is_stamp_path(key);
    return strncasecmp(key, "vox=", 4) == 0 || strncasecmp(key, "heightmap=", 10) == 0;
}

/* Every value goes as the text that was typed; the daemon knows which are numbers. */
static bool add_param(json_t *params, const char *method, const char *word, hex_error *error) {
    const char *equals = strchr(word, '=');
    if (!equals || equals == word)
        return hex_fail(error, "\"%.60s\" is not KEY=VALUE; put quotes round a value that has spaces", word);
    size_t size = (size_t)(equals - word);
    if (json_object_getn(params, word, size)) return hex_fail(error, "%.*s is given twice", (int)size, word);
    json_t *value = names_a_file(method, word) ? path_json(equals + 1) : json_string(equals + 1);
    return json_object_setn_new(params, word, size, value) == 0 || hex_fail(error, "\"%.60s\" is not UTF-8", word);
}

static int call(const char *socket_path, const char *method, json_t *params, hex_error *error) {
    hex_client client = {.file = hex_socket_connect(socket_path, error)};
    if (client.file < 0) return HEX_EXIT_FAILED;
    int code = 0;
    json_t *result = hex_client_call(&client, method, json_incref(params), &code, error);
    hex_client_finish(&client);
    if (!result) {
        if (!code) hex_error_locate(error, "%s", socket_path);
        return code == HEX_RPC_NO_METHOD || code == HEX_RPC_BAD_PARAMS ? HEX_EXIT_MISUSED : HEX_EXIT_FAILED;
    }
    json_dumpf(result, stdout, JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(HEX_REAL_DIGITS));
    putchar('\n');
    json_decref(result);
    return HEX_EXIT_OK;
}

static int control(const hex_command_line *line, hex_error *error) {
    json_t *params = json_object();
    int status = HEX_EXIT_OK;
    for (int i = 1; i < line->operand_count && status == HEX_EXIT_OK; i++)
        if (!add_param(params, line->operands[0], line->operands[i], error)) status = HEX_EXIT_MISUSED;
    if (status == HEX_EXIT_OK) {
        char *socket_path = hex_socket_path(line->socket, error);
        status = socket_path ? call(socket_path, line->operands[0], params, error) : HEX_EXIT_FAILED;
        free(socket_path);
    }
    json_decref(params);
    return status;
}

/* Only for the help and the completion: the daemon decides which methods there are. */
static const hex_keyword methods[] = {
    {"status", NULL, "the tick, the hash, the counts of blocks, and each rule's state"},
    {"pause", NULL, "stop the ticks"},
    {"resume", NULL, "start them again"},
    {"step", "[ticks=N]", "pause, then run N ticks (default: 1) at full speed"},
    {"paint", "KEY=VALUE...",
     "paint a shape, given by the keys of a [shape.NAME] section:\npaint block=water sphere=\"64 50 64 6\""},
    {"copy", "box=\"...\"", "put a box, prism, sphere or line on the clipboard; `cut` leaves air"},
    {"paste", "at=\"X Y Z\"", "put it down, or else stamp=NAME; with turn=SIXTHS and mirror=x, y or z"},
    {"move", "[KEY=VALUE]...", "move a region, or what was last put down: to=\"X Y Z\", turn, mirror"},
    {"save_stamp", "name=NAME", "keep the clipboard for any world; `delete_stamp name=NAME` deletes it"},
    {"stamps", NULL, "the stamps that are kept"},
    {"pour", "KEY=VALUE...", "pour glaze in every viewer, with the keys of a [pour.NAME] section"},
    {"wipe", NULL, "clear the glaze away"},
    {"undo", NULL, "take the world back to before the last edit"},
    {"redo", NULL, "take it forward again"},
    {"reset", NULL, "build the world anew from the config"},
    {"save", NULL, "save the world now"},
    {"checkpoint", "[name=NAME]", "keep this moment; `checkpoints` lists them"},
    {"rewind", "name=NAME", "go back to one; `forget name=NAME` deletes it"},
    {"set", "SECTION.KEY=VALUE...", "change keys while it runs:\nset rule.water.friction=0.5"},
    {"unset", "[key=SECTION.KEY]", "go back to the file's value, for one key or for all"},
    {"write_config", NULL, "write what `set` has changed into the config, whose comments stay"},
    {"pack", "[file=FILE]", "make one .hexworld file of the world and all that it needs, to share"},
    {"scenes", NULL, "the shipped scenes and the kept worlds; under `play`, `open file=FILE` goes to one"},
    {"state", NULL, "each rule's parameters and costs, and what `set` has changed"},
    {"agents", NULL, "where each agent is, and how it fares"},
    {"act", "action=A [agent=N]", "what an agent does in the next tick: forward, turn_left, jump, dig, ..."},
    {"sense", "[agent=N] [KEY=V]", "what it senses, by the keys of [senses]; base64=no gives plain numbers"},
    {"cell", "at=\"X Y Z\"", "all the fields of one cell"},
    {"field", "name=N box=\"...\"", "one field of the cells in a box, such as heat, pressure or wind"},
    {"activity", NULL, "the chunks that are awake, and the tiles' periods"},
    {"blocks", NULL, "the blocks that are loaded"},
    {"reactions", NULL, "the reactions of the config in force"},
    {"reload", NULL, "read the config and the plugins now, and give the status"},
    {"quit", NULL, "end the daemon"},
    {0},
};

static const hex_option option_table[] = {
    HEX_SOCKET_OPTION,
    {0},
};

const hex_command hex_ctl_command = {
    .syntax = {.name = "ctl",
               .summary = "make one call to a running daemon",
               .usage = "[--socket PATH] METHOD [KEY=VALUE]...",
               .description = "Makes one call to the daemon, and prints its result as JSON.",
               .options = option_table,
               .keywords_title = "Methods",
               .keywords = methods},
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .expected = "a method, such as status",
    .run = control,
};
