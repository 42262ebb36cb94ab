/* A world's file from outside: what it holds, read without its cells; and moving or copying it whole. */
#ifndef HEX_STORE_SUMMARY_H
#define HEX_STORE_SUMMARY_H

#include <hexworld/cell.h>
#include <jansson.h>

#include "config/document.h"
#include "store/file.h"

/* Of the latest save. It owns all that it points to. */
typedef struct hex_summary {
    char *path;
    char *error; /* why it cannot be read, or null. After one, only the next two are set. */
    bool is_kept;
    int64_t saved_at; /* in nanoseconds since 1970 */
    char *scene;      /* the real path of the config that it last ran with; null if the file does not say */
    hex_document *config, *built_from;
    hex_point size;
    uint64_t tick;
    json_t *checkpoints; /* as hex_read_checkpoints gives them */
} hex_summary;

void hex_summary_init(hex_summary *summary, const char *path);
void hex_summary_finish(hex_summary *summary);

/* A save's `scene`. It is JSON's null if the config has gone, or its path is not UTF-8. */
json_t *hex_scene_path_json(const char *config);

/* `to` is in the same folder, and holds no world. After a failure, or a kill, one of the two is the whole world. */
bool hex_world_file_move(const char *from, const char *to, hex_error *error);
bool hex_world_file_copy(const char *from, const char *to, hex_error *error);

#endif
