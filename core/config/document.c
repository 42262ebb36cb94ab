/* Stores a config's sections and keys. */
#include "config/document.h"

#include <strings.h>

#include "base/file.h"
#include "base/mix.h"

static const char *const kind_names[] = {"world", "physics", "sea",  "engine", "daemon",  "plugins",  "focus",
                                         "glaze", "senses",  "task", "rule",   "block",   "impurity", "shape",
                                         "agent", "reward",  "end",  "pour",   "reaction"};

hex_document *hex_document_create(const char *path) {
    hex_document *document = hex_new(1, sizeof *document);
    document->path = hex_copy_text(path);
    return document;
}

static hex_entry copy_entry(const hex_entry *entry) {
    hex_entry copy = *entry;
    copy.key = hex_copy_text(entry->key);
    copy.value = hex_copy_text(entry->value);
    if (entry->where) copy.where = hex_copy_text(entry->where);
    if (entry->hidden) *(copy.hidden = hex_new(1, sizeof copy)) = copy_entry(entry->hidden);
    return copy;
}

hex_document *hex_document_copy(const hex_document *document) {
    hex_document *copy = hex_document_create(document->path);
    for (size_t i = 0; i < document->files.count; i++)
        hex_texts_add(&copy->files, hex_copy_text(document->files.items[i]));
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *given = &document->sections.items[i];
        hex_section section = {
            given->kind, given->name, given->spelling, hex_copy_text(given->title), hex_copy_text(given->where), {0}};
        for (size_t k = 0; k < given->entries.count; k++)
            *HEX_PUSH(section.entries) = copy_entry(&given->entries.items[k]);
        *HEX_PUSH(copy->sections) = section;
    }
    return copy;
}

static void finish_entry(hex_entry *entry) {
    free(entry->key);
    free(entry->value);
    free(entry->where);
    if (entry->hidden) finish_entry(entry->hidden);
    free(entry->hidden);
}

void hex_section_finish(hex_section *section) {
    for (size_t i = 0; i < section->entries.count; i++) finish_entry(&section->entries.items[i]);
    free(section->entries.items);
    free(section->title);
    free(section->where);
}

void hex_document_destroy(hex_document *document) {
    if (!document) return;
    for (size_t i = 0; i < document->sections.count; i++) hex_section_finish(&document->sections.items[i]);
    free(document->sections.items);
    for (size_t i = 0; i < document->includes.count; i++) {
        free(document->includes.items[i].path);
        free(document->includes.items[i].where);
    }
    free(document->includes.items);
    hex_texts_finish(&document->files);
    free(document->path);
    free(document);
}

const hex_section *hex_document_find(const hex_document *document, hex_section_kind kind, const char *name) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind == kind && hex_same_name(section->name.text, name)) return section;
    }
    return NULL;
}

static bool parse_kind(const char *text, hex_section_kind *kind, hex_error *error) {
    hex_guess guess = {.typed = text};
    for (*kind = 0; *kind < HEX_COUNT(kind_names); ++*kind) {
        if (strcasecmp(text, kind_names[*kind]) == 0) return true;
        hex_guess_offer(&guess, kind_names[*kind]);
    }
    if (strncasecmp(text, "include", 7) == 0) return hex_fail(error, "include is no section" HEX_INCLUDE_ADVICE);
    return hex_fail(
        error, "\"%.60s\" is no kind of section%s", text,
        guess.advice[0]
            ? guess.advice
            : "; use world, physics, sea, engine, daemon, plugins, focus, glaze, senses, task, rule.NAME, "
              "block.NAME, impurity.NAME, reaction.NAME, shape.NAME, agent.NAME, reward.NAME, end.NAME or pour.NAME");
}

/* Whether the name is only a label, of nothing in the world. */
static bool has_label(hex_section_kind kind) {
    return kind == HEX_SHAPE_SECTION || kind == HEX_REWARD_SECTION || kind == HEX_END_SECTION ||
           kind == HEX_POUR_SECTION;
}

/* The caller frees the section's title. */
static bool parse_title(char *title, hex_section *section, hex_error *error) {
    title = hex_trim(title);
    char *name = strchr(title, '.');
    if (!name) name = strpbrk(title, " \t:"); /* as other programs' files have it: [rule "water"] */
    if (name) *name++ = '\0';
    if (!parse_kind(hex_trim(title), &section->kind, error)) return false;
    const char *kind = kind_names[section->kind];
    if (section->kind < HEX_RULE_SECTION) {
        section->title = hex_format("[%s]", kind);
        return !name || hex_fail(error, "[%s] takes no name", kind);
    }
    if (!name) return hex_fail(error, "[%s] needs a name, as in [%s.NAME]", kind, kind);
    name = hex_clean_value(name, false);
    if (!(has_label(section->kind) ? hex_label_init : hex_name_init)(&section->name, name, error)) return false;
    if (!has_label(section->kind)) memcpy(section->spelling.text, name, strlen(name));
    section->title = hex_format("[%s.%s]", kind, name);
    hex_lower_ascii(section->title);
    return true;
}

/* Of two spellings of a label, one may fit in a name and the other not. */
static const hex_section *find_same(const hex_document *document, const hex_section *named) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        const bool by_title = (section->name.text[0] == HEX_DIGEST_MARK) != (named->name.text[0] == HEX_DIGEST_MARK);
        if (section->kind == named->kind && (by_title ? hex_same_name(section->title, named->title)
                                                      : hex_same_name(section->name.text, named->name.text)))
            return section;
    }
    return NULL;
}

static hex_section *find_or_add(hex_document *document, const hex_section *named, const char *where, hex_error *error) {
    const hex_section *known = find_same(document, named);
    if (known) return (hex_section *)known;
    if (document->sections.count == HEX_MAX_SECTIONS) {
        hex_error_set(error, "a config has at most %d sections", HEX_MAX_SECTIONS);
        return NULL;
    }
    hex_section *added = HEX_PUSH(document->sections);
    *added = (hex_section){.kind = named->kind,
                           .name = named->name,
                           .spelling = named->spelling,
                           .title = hex_copy_text(named->title),
                           .where = hex_copy_text(where)};
    return added;
}

hex_section *hex_document_open(hex_document *document, const char *title, const char *where, hex_error *error) {
    hex_section named = {0};
    char *copy = hex_copy_text(title);
    hex_section *section = parse_title(copy, &named, error) ? find_or_add(document, &named, where, error) : NULL;
    free(named.title);
    free(copy);
    return section;
}

const hex_entry *hex_section_get(const hex_section *section, const char *key) {
    for (size_t i = 0; section && i < section->entries.count; i++)
        if (hex_same_name(section->entries.items[i].key, key)) return &section->entries.items[i];
    return NULL;
}

bool hex_section_put(hex_section *section, const char *key, const char *value, const char *where, bool override,
                     hex_error *error) {
    bool has_color = section->kind == HEX_BLOCK_SECTION || section->kind == HEX_IMPURITY_SECTION;
    if (has_color && strcasecmp(key, "colour") == 0) key = "color";
    hex_entry *entry = (hex_entry *)hex_section_get(section, key);
    if (entry && !override)
        return hex_fail(error, "%s has \"%s\" twice%s%s; remove one of them", section->title, entry->key,
                        entry->where ? "; the first is at " : "", entry->where ? entry->where : "");
    if (!entry && section->entries.count == HEX_MAX_KEYS)
        return hex_fail(error, "%s has more than %d keys", section->title, HEX_MAX_KEYS);
    if (entry)
        finish_entry(entry);
    else
        entry = HEX_PUSH(section->entries);
    *entry = (hex_entry){.key = hex_copy_text(key),
                         .value = hex_copy_text(value),
                         .where = where ? hex_copy_text(where) : NULL,
                         .override = override};
    hex_lower_ascii(entry->key);
    return true;
}

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcasecmp(key, *keys) != 0) keys++;
    return *keys;
}

bool hex_is_form_key(const char *key) {
    return is_among(
        key, (const char *[]){"box", "prism", "sphere", "line", "flood", "stamp", "terrain", "heightmap", "vox", NULL});
}

/* Whether a key goes when the shape gets a new form. A box places a heightmap or bounds a flood, so it goes with
 * either. */
static bool yields_to(const char *key, const char *form, bool was_terrain, bool was_vox, bool was_stamp) {
    static const char *const terrain_keys[] = {"seed", "scale", "roughness", "island", "valley", NULL};
    static const char *const boxed[] = {"heightmap", "flood", NULL}, *const vox_keys[] = {"at", "colors", NULL};
    if (hex_is_form_key(key))
        return !(strcasecmp(key, "box") == 0 && is_among(form, boxed)) &&
               !(strcasecmp(form, "box") == 0 && is_among(key, boxed));
    if (strcasecmp(key, "limit") == 0) return strcasecmp(form, "box") != 0;
    if (is_among(key, (const char *[]){"encoding", "range", "fit", NULL}))
        return !is_among(form, (const char *[]){"heightmap", "box", NULL});
    if (was_terrain && is_among(key, terrain_keys)) return true;
    if (was_stamp && is_among(key, (const char *[]){"at", "turn", "mirror", "air", NULL})) return true;
    return was_vox && (is_among(key, vox_keys) || strncmp(key, HEX_COLOR_KEY, strlen(HEX_COLOR_KEY)) == 0);
}

/* Makes way for an overriding key: a shape's new form replaces its old one, with the keys that only that one had. */
static void drop_other_form(hex_section *section, const char *key) {
    if (section->kind != HEX_SHAPE_SECTION || !hex_is_form_key(key) || hex_section_get(section, key)) return;
    const bool was_terrain = hex_section_get(section, "terrain"), was_vox = hex_section_get(section, "vox");
    const bool was_stamp = hex_section_get(section, "stamp");
    size_t kept = 0;
    for (size_t i = 0; i < section->entries.count; i++) {
        hex_entry *entry = &section->entries.items[i];
        if (yields_to(entry->key, key, was_terrain, was_vox, was_stamp))
            finish_entry(entry);
        else
            section->entries.items[kept++] = *entry;
    }
    section->entries.count = kept;
}

static bool overlay_section(hex_section *section, const hex_section *top, size_t file, hex_error *error) {
    free(section->where);
    section->where = hex_copy_text(top->where);
    for (size_t i = 0; i < top->entries.count; i++) drop_other_form(section, top->entries.items[i].key);
    for (size_t i = 0; i < top->entries.count; i++) {
        const hex_entry *given = &top->entries.items[i];
        hex_entry *entry = (hex_entry *)hex_section_get(section, given->key);
        if (!entry && section->entries.count == HEX_MAX_KEYS)
            return hex_fail(error, "%s: %s has more than %d keys", given->where, section->title, HEX_MAX_KEYS);
        hex_entry *hidden = entry ? hex_copy(entry, sizeof *entry) : NULL;
        if (!entry) entry = HEX_PUSH(section->entries);
        *entry = (hex_entry){.key = hex_copy_text(given->key),
                             .value = hex_copy_text(given->value),
                             .where = hex_copy_text(given->where),
                             .file = file,
                             .hidden = hidden};
    }
    return true;
}

bool hex_document_overlay(hex_document *document, const hex_document *top, hex_error *error) {
    hex_texts_add(&document->files, hex_copy_text(top->path));
    for (size_t i = 0; i < top->sections.count; i++) {
        const hex_section *given = &top->sections.items[i];
        hex_section *section = find_or_add(document, given, given->where, error);
        if (!section) return hex_fail_at(error, "%s", given->where);
        if (!overlay_section(section, given, document->files.count - 1, error)) return false;
    }
    return true;
}

bool hex_section_override(hex_section *section, const char *key, const char *value, const char *where,
                          hex_error *error) {
    drop_other_form(section, key);
    return hex_section_put(section, key, value, where, true, error);
}

static bool apply_override(hex_document *document, char *setting, const char *where, hex_error *error) {
    char *equals = strchr(setting, '=');
    if (equals) *equals = '\0';
    char *dot = strchr(setting, '.');
    if (!equals || !dot) return hex_fail(error, "write it as SECTION.KEY=VALUE, such as world.seed=2");
    hex_section_kind kind = HEX_WORLD_SECTION;
    *dot = '\0';
    if (!parse_kind(setting, &kind, error)) return false;
    if (kind >= HEX_RULE_SECTION) {
        *dot = '.';
        dot = strchr(dot + 1, '.');
        if (!dot) return hex_fail(error, "write it as %s.NAME.KEY=VALUE", kind_names[kind]);
        *dot = '\0';
    }
    hex_section *section = hex_document_open(document, setting, where, error);
    return section &&
           hex_section_override(section, hex_trim(dot + 1), hex_clean_value(equals + 1, false), where, error);
}

bool hex_document_put(hex_document *document, const char *setting, const char *where, hex_error *error) {
    char *copy = hex_copy_text(setting);
    bool done = apply_override(document, copy, where, error);
    free(copy);
    return done;
}

bool hex_document_override(hex_document *document, const char *setting, hex_error *error) {
    char *where = hex_format("--set %.200s", setting);
    hex_make_printable(where); /* the cut may be within a character */
    bool done = hex_document_put(document, setting, where, error) || hex_fail_at(error, "%s", where);
    free(where);
    return done;
}

char *hex_path_from(const hex_document *document, const hex_entry *entry, const char *path) {
    char *folder = entry->override ? hex_copy_text(".") : hex_folder_of(document->files.items[entry->file]);
    char *joined = hex_path_join(folder, path);
    free(folder);
    return joined;
}

uint64_t hex_document_digest(const hex_document *document, uint32_t kinds) {
    uint64_t digest = 0;
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (!(kinds >> section->kind & 1)) continue;
        digest = hex_mix(digest, hex_name_hash(section->title));
        for (size_t k = 0; k < section->entries.count; k++) {
            const hex_entry *entry = &section->entries.items[k];
            digest = hex_mix(hex_mix(digest, hex_name_hash(entry->key)), hex_name_hash(entry->value));
        }
    }
    return digest;
}
