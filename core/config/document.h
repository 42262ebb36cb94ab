/* A config as sections of keys and values, each of which remembers where it was written. */
#ifndef HEX_CONFIG_DOCUMENT_H
#define HEX_CONFIG_DOCUMENT_H

#include "base/memory.h"
#include "base/text.h"

enum { HEX_MAX_SECTIONS = 10000, HEX_MAX_KEYS = 256 };

typedef enum hex_section_kind {
    HEX_WORLD_SECTION,
    HEX_PHYSICS_SECTION,
    HEX_SEA_SECTION,
    HEX_ENGINE_SECTION,
    HEX_DAEMON_SECTION,
    HEX_PLUGINS_SECTION,
    HEX_FOCUS_SECTION,
    HEX_GLAZE_SECTION,
    HEX_SENSES_SECTION,
    HEX_TASK_SECTION,
    HEX_RULE_SECTION, /* this kind and those after it have names */
    HEX_BLOCK_SECTION,
    HEX_IMPURITY_SECTION,
    HEX_SHAPE_SECTION,
    HEX_AGENT_SECTION,
    HEX_REWARD_SECTION,
    HEX_END_SECTION,
    HEX_POUR_SECTION,
    HEX_REACTION_SECTION
} hex_section_kind;

/* The set of kinds that a scene's registry and rules are made from. */
enum {
    HEX_BOUND_SECTIONS = 1 << HEX_PHYSICS_SECTION | 1 << HEX_SEA_SECTION | 1 << HEX_RULE_SECTION |
                         1 << HEX_BLOCK_SECTION | 1 << HEX_IMPURITY_SECTION | 1 << HEX_REACTION_SECTION
};

typedef struct hex_entry {
    char *key; /* in lower case */
    char *value;
    char *where;              /* "island.ini:14", or null for a call's parameter */
    size_t file;              /* which of the document's files it is from */
    struct hex_entry *hidden; /* owned; the included file's entry that this one overrides, or null */
    bool override;            /* it came from --set, so a path in it is relative to the working folder */
} hex_entry;

typedef struct hex_section {
    hex_section_kind kind;
    hex_name name;     /* for a long label, as hex_label_init gives it; only the title is fit to show */
    hex_name spelling; /* the name with the user's capitals, which a file may have too; empty for a label */
    char *title;       /* "[rule.water]" */
    char *where;
    HEX_ARRAY(hex_entry) entries;
} hex_section;

typedef struct hex_include {
    char *path; /* as it was written */
    char *where;
} hex_include;

typedef struct hex_document {
    char *path;
    HEX_ARRAY(hex_include) includes; /* those that are yet to be followed */
    hex_texts files;                 /* those laid over it, in order */
    HEX_ARRAY(hex_section) sections; /* in the order of their first mention */
} hex_document;

hex_document *hex_document_create(const char *path);
hex_document *hex_document_copy(const hex_document *document);
void hex_document_destroy(hex_document *document);

/* Finds or adds the section with a title such as "rule.water". The pointer lasts until the next one is added. */
hex_section *hex_document_open(hex_document *document, const char *title, const char *where, hex_error *error);
/* `name` is "" for the kinds that have none. Null if there is no such section. */
const hex_section *hex_document_find(const hex_document *document, hex_section_kind kind, const char *name);
/* Lays one file's document over this one: its keys override, and its new sections come last. */
bool hex_document_overlay(hex_document *document, const hex_document *top, hex_error *error);
/* Applies "SECTION.KEY=VALUE". */
bool hex_document_override(hex_document *document, const char *setting, hex_error *error);
/* The same, from a place other than --set, which is left out of an error. */
bool hex_document_put(hex_document *document, const char *setting, const char *where, hex_error *error);
/* A hash of the sections whose kinds are in the set, ignoring comments and layout. */
uint64_t hex_document_digest(const hex_document *document, uint32_t kinds);

/* A key may be given once, but an override replaces it. */
bool hex_section_put(hex_section *section, const char *key, const char *value, const char *where, bool override,
                     hex_error *error);
/* An override that also makes way for a shape's new form. */
bool hex_section_override(hex_section *section, const char *key, const char *value, const char *where,
                          hex_error *error);
/* `section` may be null. */
const hex_entry *hex_section_get(const hex_section *section, const char *key);
void hex_section_finish(hex_section *section);

/* A path from a key: relative to the file that has the key, or to the working folder if it came from --set. */
char *hex_path_from(const hex_document *document, const hex_entry *entry, const char *path);

/* Whether the key is one of those that give a shape its form, of which it has one. */
bool hex_is_form_key(const char *key);

/* What each key starts with that maps one of a model's colours to a block. */
#define HEX_COLOR_KEY "color."

#define HEX_INCLUDE_ADVICE "; write include = FILE at the top of the file, before any section"

#endif
