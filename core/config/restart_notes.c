/* Compares two configs' worlds, shapes and agents by what their values mean, not by how they are spelled. */
#include "config/restart_notes.h"

#include "base/parse.h"
#include "config/agent_keys.h"
#include "config/physics_keys.h"

enum { MOST_NOTES = 8, MOST_NUMBERS = 7 };

typedef enum value_type { NAME, NUMBERS, CORNERS, SIZE, SEED, DECIMAL, BOOLEAN, IMPURITY, PATH } value_type;

typedef struct key_type {
    const char *key;
    value_type type;
    int count;            /* of numbers */
    const char *fallback; /* what its absence means, if that can be written */
} key_type;

static const key_type key_types[] = {{"size", SIZE, 3, NULL},      {"seed", SEED, 1, "0"},
                                     {"box", CORNERS, 6, NULL},    {"terrain", CORNERS, 6, NULL},
                                     {"prism", NUMBERS, 5, NULL},  {"sphere", NUMBERS, 4, NULL},
                                     {"heat", NUMBERS, 1, NULL},   {"state", NUMBERS, 1, NULL},
                                     {"top", NUMBERS, 1, NULL},    {"lump", NUMBERS, 1, "0"},
                                     {"scale", NUMBERS, 1, "32"},  {"valley", NUMBERS, 1, "0"},
                                     {"density", DECIMAL, 1, "1"}, {"roughness", DECIMAL, 1, "0.5"},
                                     {"island", BOOLEAN, 1, "no"}, {"impurity", IMPURITY, 1, "none 0"},
                                     {"heightmap", PATH, 1, NULL}, {"vox", PATH, 1, NULL},
                                     {"at", NUMBERS, 3, "0 0 0"},  {"facing", NAME, 0, "0"},
                                     {"pitch", NUMBERS, 1, "0"},   {"shift", NUMBERS, 3, "0 0 0"},
                                     {"line", NUMBERS, 7, NULL},   {"flood", NUMBERS, 3, NULL},
                                     {"stamp", PATH, 1, NULL},     {"hollow", NUMBERS, 1, "0"},
                                     {"open", NAME, 0, "none"},    {"turn", NUMBERS, 1, "0"},
                                     {"mirror", NAME, 0, "none"},  {"air", BOOLEAN, 1, "no"}};

typedef struct parsed_value {
    int32_t numbers[MOST_NUMBERS];
    uint64_t seed;
    bool truth;
    hex_name name;
} parsed_value;

typedef struct note_list {
    hex_texts *notes;
    size_t count;
} note_list;

static bool parse_value(key_type key, const char *text, parsed_value *value) {
    hex_error unused;
    int32_t *n = value->numbers;
    switch (key.type) {
    case NAME: return hex_name_init(&value->name, text, &unused);
    case PATH: return false; /* only the same text means the same */
    case SIZE: return hex_parse_size(text, HEX_MAX_SIDE, n, &unused);
    case SEED: return hex_parse_seed(text, &value->seed, &unused);
    case DECIMAL: return hex_parse_decimal(text, 0, HEX_ONE, n, &unused);
    case BOOLEAN: return hex_parse_boolean(text, &value->truth, &unused);
    case IMPURITY:
        if (!hex_parse_impurity(text, &value->name, n, &unused)) return false;
        if (n[0] == 0) value->name = (hex_name){0};
        return true;
    default: break;
    }
    if (!hex_parse_integers(text, key.count, "", n, &unused)) return false;
    for (int axis = 0; key.type == CORNERS && axis < 3; axis++) {
        int32_t low = HEX_MIN(n[axis], n[axis + 3]);
        n[axis + 3] = HEX_MAX(n[axis], n[axis + 3]);
        n[axis] = low;
    }
    return true;
}

static bool builds_world(hex_section_kind kind, const char *key) {
    if (hex_is_day_key(kind, key)) return false;
    return kind == HEX_AGENT_SECTION ? hex_is_starting_key(key) : HEX_STARTING_SECTIONS >> kind & 1;
}

bool hex_is_starting_setting(const char *setting) {
    hex_error unused;
    hex_document *alone = hex_document_create("");
    const bool starting = hex_document_override(alone, setting, &unused) &&
                          builds_world(alone->sections.items[0].kind, alone->sections.items[0].entries.items[0].key);
    hex_document_destroy(alone);
    return starting;
}

static bool means_the_same(const hex_section *before, const hex_section *after, const char *name) {
    if (!builds_world(after->kind, name)) return true;
    key_type key = {name, NAME, 0, NULL};
    for (size_t i = 0; i < HEX_COUNT(key_types); i++)
        if (strcmp(key_types[i].key, name) == 0) key = key_types[i];
    const hex_entry *old = hex_section_get(before, name), *new = hex_section_get(after, name);
    const char *old_text = old ? old->value : key.fallback, *new_text = new ? new->value : key.fallback;
    if (!old_text || !new_text) return false;
    if (strcmp(old_text, new_text) == 0) return true;
    parsed_value a = {0}, b = {0};
    return parse_value(key, old_text, &a) && parse_value(key, new_text, &b) &&
           memcmp(a.numbers, b.numbers, sizeof a.numbers) == 0 && a.seed == b.seed && a.truth == b.truth &&
           hex_same_name(a.name.text, b.name.text);
}

/* Takes ownership of the text. */
static void note(note_list *list, char *text) {
    if (list->count++ < MOST_NOTES)
        hex_texts_add(list->notes, text);
    else
        free(text);
}

static void compare_keys(note_list *list, const hex_section *before, const hex_section *after) {
    bool reshaped = false;
    for (size_t i = 0; i < after->entries.count; i++) {
        const hex_entry *entry = &after->entries.items[i];
        if (means_the_same(before, after, entry->key)) continue;
        note(list, hex_format("%s: %s %s needs a restart", entry->where, after->title, entry->key));
        reshaped |= hex_is_form_key(entry->key);
    }
    for (size_t i = 0; i < before->entries.count; i++) {
        const char *key = before->entries.items[i].key;
        if (!hex_section_get(after, key) && !(reshaped && hex_is_form_key(key)) && !means_the_same(before, after, key))
            note(list, hex_format("%s: %s %s is gone, which needs a restart", after->where, after->title, key));
    }
}

static const hex_section *counterpart(const hex_document *document, const hex_section *section) {
    return hex_document_find(document, section->kind, section->name.text);
}

static void compare_sections(note_list *list, const hex_document *started, const hex_document *now,
                             hex_section_kind kind) {
    const hex_section *previous = NULL; /* in `started`: the last one that both have */
    for (size_t i = 0; i < now->sections.count; i++) {
        const hex_section *section = &now->sections.items[i];
        if (section->kind != kind) continue;
        const hex_section *old = counterpart(started, section);
        if (!old) {
            note(list, hex_format("%s: %s is new, which needs a restart", section->where, section->title));
            continue;
        }
        if (previous && old < previous)
            note(list, hex_format("%s: %s now comes after %s, which needs a restart", section->where, section->title,
                                  previous->title));
        compare_keys(list, old, section);
        previous = old;
    }
    for (size_t i = 0; i < started->sections.count; i++) {
        const hex_section *section = &started->sections.items[i];
        if (section->kind == kind && !counterpart(now, section))
            note(list, hex_format("%s: %s is gone, which needs a restart", section->where, section->title));
    }
}

void hex_restart_notes(const hex_document *started, const hex_document *now, hex_texts *notes) {
    note_list list = {.notes = notes};
    const hex_section *old_world = hex_document_find(started, HEX_WORLD_SECTION, "");
    const hex_section *new_world = hex_document_find(now, HEX_WORLD_SECTION, "");
    if (old_world && new_world) compare_keys(&list, old_world, new_world);

    compare_sections(&list, started, now, HEX_SHAPE_SECTION);
    compare_sections(&list, started, now, HEX_AGENT_SECTION);
    if (list.count > MOST_NOTES)
        hex_texts_add(notes, hex_format("%s: a restart is needed for %zu more", now->path, list.count - MOST_NOTES));
}
