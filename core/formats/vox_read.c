/* Reads the chunks of a .vox file. Each is a name, the sizes of its content and of its children, and then those. */
#include <stdio.h>

#include "base/parse.h"
#include "formats/vox_graph.h"

#define WHAT_IS_READ "only XYZI and TDCZ models are read, so export it as a plain MagicaVoxel file"

enum { MOST_COMPRESSED_MODELS = 256 };

/* Reading past the end gives zeros, and is remembered. */
typedef struct cursor {
    const unsigned char *at;
    size_t left;
    bool overrun;
} cursor;

/* What matters in a dictionary. */
typedef struct attributes {
    bool hidden;
    hex_vox_map map;
} attributes;

typedef struct reader {
    hex_vox *vox;
    hex_vox_graph graph;
    int32_t size[3];
    bool has_size;
    char unread[5];         /* the name of the first unknown chunk since a SIZE that has no voxels yet */
    char unknown[64];       /* the names of the first few unknown chunks, for an error */
    int64_t volume, voxels; /* of the compressed models so far */
    hex_error *error;
} reader;

static cursor take(cursor *from, size_t size) {
    from->overrun |= size > from->left;
    if (from->overrun) return (cursor){.at = from->at, .overrun = true};
    const cursor part = {.at = from->at, .left = size};
    from->at += size;
    from->left -= size;
    return part;
}

static int32_t take_number(cursor *from) {
    int32_t number = 0;
    const cursor part = take(from, sizeof number);
    if (!part.overrun) memcpy(&number, part.at, sizeof number);
    return number;
}

/* A count, and that many items. */
static cursor take_list(cursor *from, size_t item_size) {
    const size_t count = (uint32_t)take_number(from);
    return take(from, count <= from->left / item_size ? count * item_size : SIZE_MAX);
}

static bool says(cursor text, const char *word) {
    return text.left == strlen(word) && memcmp(text.at, word, text.left) == 0;
}

static bool parse_numbers(cursor text, int count, int32_t *values, hex_error *error) {
    char copy[64] = "";
    memcpy(copy, text.at, HEX_MIN(text.left, sizeof copy - 1));
    hex_make_printable(copy);
    if (text.left < sizeof copy && hex_parse_integers(copy, count, "", values, error)) return true;
    return hex_fail(error, "has \"%s\" where it needs %d whole number%s of at most %d", copy, count,
                    count == 1 ? "" : "s", HEX_MAX_VOX_SHIFT);
}

/* Two bits for the column of the 1 in each of the first two rows, then a bit for each row's sign. */
static bool parse_rotation(cursor text, hex_vox_map *map, hex_error *error) {
    int32_t bits = 0;
    if (!parse_numbers(text, 1, &bits, error)) return false;
    const int32_t first = bits & 3, second = bits >> 2 & 3;
    if (first == 3 || second == 3 || first == second) return hex_fail(error, "has %d, which is no rotation", bits);
    memcpy(map->from, (int32_t[]){first, second, 3 - first - second}, sizeof map->from);
    for (int axis = 0; axis < 3; axis++) map->sign[axis] = bits >> (4 + axis) & 1 ? -1 : 1;
    return true;
}

static bool take_attributes(cursor *from, attributes *found, hex_error *error) {
    *found = (attributes){.map = HEX_VOX_IDENTITY};
    for (uint32_t left = (uint32_t)take_number(from); left && !from->overrun; left--) {
        const cursor key = take_list(from, 1), value = take_list(from, 1);
        if (from->overrun) break;
        if (says(key, "_hidden")) found->hidden = says(value, "1");
        if (says(key, "_t") && !parse_numbers(value, 3, found->map.shift, error)) return false;
        if (says(key, "_r") && !parse_rotation(value, &found->map, error)) return false;
    }
    return true;
}

static bool has_room(const reader *job, size_t count, const char *what) {
    return count < HEX_MAX_VOX_NODES || hex_fail(job->error, "is past the limit of %d %s", HEX_MAX_VOX_NODES, what);
}

static bool read_size(reader *job, cursor *content) {
    job->has_size = true;
    for (int axis = 0; axis < 3; axis++) {
        job->size[axis] = take_number(content);
        if (job->size[axis] < 0 || job->size[axis] > HEX_VOX_SIDE)
            return hex_fail(job->error, "has a side of %d, where the limit is %d", job->size[axis], HEX_VOX_SIDE);
    }
    return true;
}

static bool read_model(reader *job, cursor *content) {
    if (!job->has_size) return hex_fail(job->error, "has no SIZE before it");
    if (!has_room(job, job->graph.models.count, "models")) return false;
    const int32_t *size = job->size;
    const cursor list = take_list(content, 4);
    for (const unsigned char *voxel = list.at; voxel < list.at + list.left; voxel += 4)
        if (voxel[0] >= size[0] || voxel[1] >= size[1] || voxel[2] >= size[2])
            return hex_fail(job->error, "has a voxel at %d %d %d, outside its model of %d by %d by %d", voxel[0],
                            voxel[1], voxel[2], size[0], size[1], size[2]);
    *HEX_PUSH(job->graph.models) = (hex_vox_model){{size[0], size[1], size[2]}, list.at, (uint32_t)(list.left / 4)};
    job->has_size = false;
    return true;
}

static bool read_compressed_model(reader *job, cursor *content) {
    if (!read_size(job, content) || !has_room(job, job->graph.models.count, "models")) return false;
    const int32_t *size = job->size;
    job->volume += (int64_t)size[0] * size[1] * size[2];
    if (job->volume > MOST_COMPRESSED_MODELS * (int64_t)HEX_VOX_SIDE * HEX_VOX_SIDE * HEX_VOX_SIDE)
        return hex_fail(job->error, "is past the limit: compressed models have at most the volume of %d full-size ones",
                        MOST_COMPRESSED_MODELS);
    hex_bytes *list = HEX_PUSH(job->vox->inflated);
    *list = (hex_bytes){0};
    if (!hex_vox_inflate(content->at, content->left, size, list))
        return hex_fail(job->error, "is damaged: it does not decompress to %d by %d by %d voxels", size[0], size[1],
                        size[2]);
    job->voxels += (int64_t)(list->count / 4);
    if (job->voxels > HEX_MAX_VOXELS) return hex_fail(job->error, "is past the limit of %d voxels", HEX_MAX_VOXELS);
    *HEX_PUSH(job->graph.models) =
        (hex_vox_model){{size[0], size[1], size[2]}, list->items, (uint32_t)(list->count / 4)};
    job->has_size = false;
    return true;
}

static bool read_palette(reader *job, cursor *content) {
    for (int index = 1; index < HEX_VOX_COLORS; index++)
        job->vox->colors[index] = __builtin_bswap32((uint32_t)take_number(content)) >> 8;
    return true;
}

static bool read_blocks(reader *job, cursor *content) {
    const int32_t count = take_number(content);
    for (int32_t index = 1; index <= count && index < HEX_VOX_COLORS; index++) {
        const cursor text = take_list(content, 1);
        job->vox->blocks[index] = (hex_name){0};
        if (text.left <= HEX_MAX_NAME) memcpy(job->vox->blocks[index].text, text.at, text.left);
    }
    return true;
}

static bool read_layer(reader *job, cursor *content) {
    attributes own;
    const int32_t id = take_number(content);
    if (!take_attributes(content, &own, job->error) || !has_room(job, job->graph.hidden_layers.count, "layers"))
        return false;
    if (own.hidden && id >= 0) *HEX_PUSH(job->graph.hidden_layers) = id;
    return true;
}

/* Reads what every node starts with. Null after an error. */
static hex_vox_node *add_node(reader *job, cursor *content) {
    attributes own;
    const int32_t id = take_number(content);
    if (!take_attributes(content, &own, job->error) || !has_room(job, job->graph.nodes.count, "nodes")) return NULL;
    hex_vox_node *node = HEX_PUSH(job->graph.nodes);
    *node = (hex_vox_node){.id = id, .layer = -1, .model = -1, .map = HEX_VOX_IDENTITY, .hidden = own.hidden};
    return node;
}

/* Any frames after the first are an animation, as are a shape's further models. */
static bool read_transform(reader *job, cursor *content) {
    hex_vox_node *node = add_node(job, content);
    if (!node) return false;
    node->children = take(content, 4).at;
    node->child_count = 1;
    take_number(content); /* reserved */
    node->layer = take_number(content);
    attributes frame = {.map = HEX_VOX_IDENTITY};
    if (take_number(content) > 0 && !take_attributes(content, &frame, job->error)) return false;
    node->map = frame.map;
    return true;
}

static bool read_group(reader *job, cursor *content) {
    hex_vox_node *node = add_node(job, content);
    if (!node) return false;
    const cursor list = take_list(content, 4);
    node->children = list.at;
    node->child_count = (uint32_t)(list.left / 4);
    return true;
}

static bool read_shape(reader *job, cursor *content) {
    hex_vox_node *node = add_node(job, content);
    if (!node || take_number(content) <= 0) return node;
    node->model = take_number(content);
    return node->model >= 0 || hex_fail(job->error, "names model %d", node->model);
}

static void note_unknown(reader *job, cursor name) {
    /* Those that MagicaVoxel writes, and that hold no voxels. */
    static const char known[] = "PACK MATT MATL IMAP NOTE META rOBJ rCAM rLIT rAIR rLEN rDIS POST";
    char text[sizeof job->unread] = "";
    for (size_t i = 0; i < name.left; i++) text[i] = (char)(name.at[i] > ' ' && name.at[i] < 0x7f ? name.at[i] : '?');
    if (strstr(known, text)) return;
    if (job->has_size && !job->unread[0]) memcpy(job->unread, text, sizeof text);
    const size_t size = strlen(job->unknown);
    if (!strstr(job->unknown, text) && size + strlen(", ") + sizeof text <= sizeof job->unknown)
        snprintf(job->unknown + size, sizeof job->unknown - size, "%s%s", size ? ", " : "", text);
}

/* Models go by their order, so to skip one would put the later ones in the wrong places. */
static bool check_none_skipped(reader *job) {
    if (job->has_size && job->unread[0])
        return hex_fail(job->error, "has a model in a chunk %s, which is unknown; " WHAT_IS_READ, job->unread);
    job->unread[0] = '\0';
    return true;
}

static bool read_chunk(reader *job, cursor name, cursor content) {
    static const struct {
        const char *name;
        bool (*read)(reader *job, cursor *content);
    } kinds[] = {{"SIZE", read_size},
                 {"XYZI", read_model},
                 {"RGBA", read_palette},
                 {"LAYR", read_layer},
                 {"nTRN", read_transform},
                 {"nGRP", read_group},
                 {"nSHP", read_shape},
                 {"TDCZ", read_compressed_model},
                 {HEX_VOX_BLOCKS_CHUNK, read_blocks}};
    if (says(name, "SIZE") && !check_none_skipped(job)) return false;
    for (size_t i = 0; i < HEX_COUNT(kinds); i++) {
        if (!says(name, kinds[i].name)) continue;
        if (kinds[i].read(job, &content) && (!content.overrun || hex_fail(job->error, "is too short for its counts")))
            return true;
        const hex_error cause = *job->error;
        return hex_fail(job->error, "%s %.900s", kinds[i].name, cause.text);
    }
    note_unknown(job, name);
    return true;
}

static bool read_chunks(reader *job, cursor file) {
    const unsigned char *start = file.at;
    if (!says(take(&file, 4), "VOX ")) return hex_fail(job->error, "is not a MagicaVoxel file");
    take_number(&file); /* the version, which says nothing about the chunks that follow */
    for (bool in_main = false; file.left && !file.overrun;) {
        const cursor name = take(&file, 4);
        const size_t content_size = (uint32_t)take_number(&file), children_size = (uint32_t)take_number(&file);
        const cursor content = take(&file, content_size), children = take(&file, children_size);
        if (file.overrun) break;
        if (!in_main && says(name, "MAIN")) {
            in_main = true;
            if (children.left) file = children;
        } else if (!read_chunk(job, name, content)) {
            return hex_fail_at(job->error, "at byte %td", name.at - start);
        }
    }
    if (file.overrun) return hex_fail(job->error, "is cut short or damaged");
    if (!check_none_skipped(job)) return false;
    if (!job->graph.models.count && job->unknown[0])
        return hex_fail(job->error, "any models that it has are in unknown chunks, such as %s; " WHAT_IS_READ,
                        job->unknown);
    return job->graph.models.count || hex_fail(job->error, "holds no model");
}

/* A cube of six levels without its black, then ramps of red, green, blue and grey through the levels between. */
static void set_default_palette(uint32_t *colors) {
    static const uint32_t ramps[] = {0x110000, 0x001100, 0x000011, 0x111111};
    for (uint32_t i = 0; i < 215; i++) *++colors = 0xffffff - 0x33 * ((i / 36) << 16 | (i / 6 % 6) << 8 | i % 6);
    for (size_t ramp = 0; ramp < HEX_COUNT(ramps); ramp++)
        for (uint32_t level = 14; level > 0; level--)
            if (level % 3) *++colors = level * ramps[ramp];
}

bool hex_vox_read(hex_vox *vox, const unsigned char *bytes, size_t size, hex_error *error) {
    *vox = (hex_vox){0};
    set_default_palette(vox->colors);
    reader job = {.vox = vox, .error = error};
    const bool sound = read_chunks(&job, (cursor){.at = bytes, .left = size}) && hex_vox_place(vox, &job.graph, error);
    free(job.graph.models.items);
    free(job.graph.nodes.items);
    free(job.graph.hidden_layers.items);
    return sound;
}

void hex_vox_finish(hex_vox *vox) {
    for (size_t i = 0; i < vox->inflated.count; i++) free(vox->inflated.items[i].items);
    free(vox->inflated.items);
    free(vox->parts.items);
    *vox = (hex_vox){0};
}
