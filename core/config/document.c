/* Stores a config's sections and keys. */
#include "config/document.h"

#include <ctype.h>
#include <strings.h>

#include "base/mix.h"

static const char *const kind_names[] = {"world", "engine", "daemon",   "plugins", "focus",
                                         "rule",  "block",  "impurity", "shape"};

hex_document *hex_document_create(const char *path) {
    hex_document *document = hex_new(1, sizeof *document);
    document->path = hex_copy_text(path);
    return document;
}

static void finish_entry(hex_entry *entry) {
    free(entry->key);
    free(entry->value);
    free(entry->where);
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
    free(document->path);
    free(document);
}

const hex_section *hex_document_find(const hex_document *document, hex_section_kind kind, const char *name) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind == kind && strcasecmp(section->name.text, name) == 0) return section;
    }
    return NULL;
}

static bool parse_kind(const char *text, hex_section_kind *kind, hex_error *error) {
    hex_guess guess = {.typed = text};
    for (*kind = 0; *kind < HEX_COUNT(kind_names); ++*kind) {
        if (strcasecmp(text, kind_names[*kind]) == 0) return true;
        hex_guess_offer(&guess, kind_names[*kind]);
    }
    return hex_fail(error, "\"%.60s\" is no kind of section%s", text,
                    guess.advice[0]
                        ? guess.advice
                        : "; use world, engine, daemon, plugins, focus, rule.NAME, block.NAME, impurity.NAME "
                          "or shape.NAME");
}

static bool parse_title(char *title, hex_section *section, hex_error *error) {
    char *name = strchr(title, '.');
    if (name) *name++ = '\0';
    if (!parse_kind(hex_trim(title), &section->kind, error)) return false;
    const char *kind = kind_names[section->kind];
    if (section->kind < HEX_RULE_SECTION) return !name || hex_fail(error, "[%s] takes no name", kind);
    if (!name) return hex_fail(error, "[%s] needs a name, as in [%s.NAME]", kind, kind);
    name = hex_trim(name);
    if (!hex_name_init(&section->name, name, error)) return false;
    memcpy(section->spelling.text, name, strlen(name));
    return true;
}

hex_section *hex_document_open(hex_document *document, const char *title, const char *where, hex_error *error) {
    hex_section section = {0};
    char *copy = hex_copy_text(title);
    bool sound = parse_title(copy, &section, error);
    free(copy);
    if (!sound) return NULL;
    const hex_section *known = hex_document_find(document, section.kind, section.name.text);
    if (known) return (hex_section *)known;
    if (document->sections.count == HEX_MAX_SECTIONS) {
        hex_error_set(error, "a config has at most %d sections", HEX_MAX_SECTIONS);
        return NULL;
    }
    section.title =
        hex_format("[%s%s%s]", kind_names[section.kind], section.name.text[0] ? "." : "", section.name.text);
    section.where = hex_copy_text(where);
    hex_section *added = HEX_PUSH(document->sections);
    *added = section;
    return added;
}

const hex_entry *hex_section_get(const hex_section *section, const char *key) {
    for (size_t i = 0; section && i < section->entries.count; i++)
        if (strcasecmp(section->entries.items[i].key, key) == 0) return &section->entries.items[i];
    return NULL;
}

bool hex_section_put(hex_section *section, const char *key, const char *value, const char *where, bool override,
                     hex_error *error) {
    hex_entry *entry = (hex_entry *)hex_section_get(section, key);
    if (entry && !override)
        return hex_fail(error, "%s has \"%s\" twice%s%s", section->title, entry->key,
                        entry->where ? "; the first is at " : "", entry->where ? entry->where : "");
    if (!entry && section->entries.count == HEX_MAX_KEYS)
        return hex_fail(error, "%s has more than %d keys", section->title, HEX_MAX_KEYS);
    if (entry)
        finish_entry(entry);
    else
        entry = HEX_PUSH(section->entries);
    *entry = (hex_entry){hex_copy_text(key), hex_copy_text(value), where ? hex_copy_text(where) : NULL, override};
    for (char *letter = entry->key; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
    return true;
}

/* The text between quotes, straight or curly, if they are all that comes before the end or a comment. */
static char *unquote(char *value, bool comments) {
    static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    for (size_t i = 0; i < HEX_COUNT(quotes); i++) {
        size_t size = strlen(quotes[i][0]);
        char *end = strncmp(value, quotes[i][0], size) == 0 ? strstr(value + size, quotes[i][1]) : NULL;
        if (!end) continue;
        char after = end[size + strspn(end + size, " \t")];
        if (after && !(comments && (after == ';' || after == '#'))) continue;
        *end = '\0';
        return value + size;
    }
    return NULL;
}

char *hex_clean_value(char *value, bool comments) {
    value = hex_trim(value);
    char *quoted = unquote(value, comments);
    if (quoted || !comments) return quoted ? quoted : value;
    bool is_color = value[0] == '#' && isalnum((unsigned char)value[1]);
    value[is_color + strcspn(value + is_color, ";#")] = '\0';
    return hex_trim(value);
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
           hex_section_put(section, hex_trim(dot + 1), hex_clean_value(equals + 1, false), where, true, error);
}

bool hex_document_override(hex_document *document, const char *setting, hex_error *error) {
    char *copy = hex_copy_text(setting), *where = hex_format("--set %.200s", setting);
    bool done = apply_override(document, copy, where, error) || hex_fail_at(error, "%s", where);
    free(copy);
    free(where);
    return done;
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
