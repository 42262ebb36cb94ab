/* Reads a [reaction.NAME] section, and resolves its names. */
#include "config/reaction_keys.h"

#include <strings.h>

#include "base/crash_record.h"
#include "base/mix.h"
#include "base/parse.h"
#include "config/keys.h"

enum { MOST_PRESSURE = 2000 /* cells of water */ };

typedef struct reaction_reader {
    hex_keys keys;
    hex_registry *registry;
    hex_texts *warnings;
    bool enabled;
    bool is_idle; /* it lacks something, in a way that is no error */
    hex_reaction reaction;
    int which; /* the reactant that is being read */
} reaction_reader;

/* The spellings of a key for the first cell, for the second, and for both. */
typedef struct cell_key {
    const char *own[2], *both;
} cell_key;
#define CELL_KEY(name) ((cell_key){{name, "second." name}, "both." name})

/* Null unless the section gives the key for the cell that is being read. An error is then placed at that key. */
static const char *cell_text(reaction_reader *job, cell_key key) {
    hex_keys *keys = &job->keys;
    const char *own = key.own[job->which], *shared = hex_key_text(keys, key.both);
    if (shared && job->reaction.reactant_count == 1) {
        hex_keys_check(keys, hex_fail(keys->error, "the reaction has only one cell; write %s", key.own[0]));
        return NULL;
    }
    if (shared && !hex_section_get(keys->section, own)) return shared;
    const char *text = hex_key_text(keys, own);
    if (text && job->which >= job->reaction.reactant_count)
        hex_keys_check(keys, hex_fail(keys->error, "the reaction has no second cell; name one in from and into"));
    else if (text && shared)
        hex_keys_check(keys, hex_fail(keys->error, "%s is given too; keep one of them", key.both));
    return keys->failed ? NULL : text;
}

static bool cell_integer(reaction_reader *job, cell_key key, int32_t min, int32_t max, int32_t *value) {
    const char *text = cell_text(job, key);
    return text && hex_keys_check(&job->keys, hex_parse_int32(text, min, max, value, job->keys.error));
}

/* A name that is not loaded is allowed in a reaction that is off, and while `play` keeps a plugin out. */
static bool may_lack(reaction_reader *job) {
    if (job->enabled && !hex_may_lack_names()) return false;
    return job->is_idle = true;
}

static bool find_block(reaction_reader *job, const char *word, int32_t *block) {
    hex_error *error = job->keys.error;
    hex_name name;
    if (!hex_name_init(&name, word, error)) return false;
    *block = hex_registry_loaded_block(job->registry, name.text);
    if (*block == HEX_OUTSIDE) return hex_fail(error, "\"outside\" lies beyond the world's edge, and never reacts");
    if (*block != HEX_NO_BLOCK || may_lack(job)) return true;
    if (hex_same_name(name.text, "none") || hex_same_name(name.text, "nothing"))
        return hex_fail(error, "there is no block \"%s\"; an empty cell is air", name.text);
    const hex_guess guess = hex_registry_guess_block(job->registry, name.text);
    return hex_fail(error, "block \"%s\" is not loaded%s%s [block.%s], or the [rule.NAME] that defines it", name.text,
                    guess.advice, guess.advice[0] ? " If not, add" : "; add", name.text);
}

static bool find_impurity(reaction_reader *job, const char *word, int32_t *impurity) {
    hex_name name;
    if (!hex_name_init(&name, word, job->keys.error)) return false;
    *impurity = hex_registry_loaded_impurity(job->registry, name.text);
    if (*impurity || may_lack(job)) return true;
    hex_guess guess = {.typed = name.text};
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++)
        if (!job->registry->impurities[id].missing) hex_guess_offer(&guess, job->registry->impurities[id].name.text);
    if (guess.advice[0]) return hex_fail(job->keys.error, "impurity \"%s\" is not loaded%s", name.text, guess.advice);
    return hex_fail(job->keys.error, "impurity \"%s\" is not loaded; add [impurity.%s]", name.text, name.text);
}

static bool is_tag_in_use(const hex_registry *registry, int32_t tag) {
    for (int32_t block = 0; block < registry->block_count; block++)
        if (registry->blocks[block].tags[tag]) return true;
    return false;
}

static void warn(reaction_reader *job, char *text) {
    if (job->enabled)
        hex_texts_add(job->warnings, hex_format("%s: %s %s", job->keys.entry->where, job->keys.section->title, text));
    free(text);
}

/* A library may name a tag that only its users' blocks will have, so one that no block has is only a warning, which
 * says the `outcome`. The tag is then -1. */
static bool find_tag(reaction_reader *job, const char *word, const char *outcome, int32_t *tag) {
    const hex_registry *registry = job->registry;
    hex_name name;
    if (!hex_name_init(&name, word, job->keys.error)) return false;
    for (*tag = 0; *tag < registry->tag_count; ++*tag)
        if (hex_same_name(registry->tags[*tag].text, name.text) && is_tag_in_use(registry, *tag)) return true;
    hex_guess guess = {.typed = name.text};
    for (int32_t id = 0; id < registry->tag_count; id++)
        if (is_tag_in_use(registry, id)) hex_guess_offer(&guess, registry->tags[id].text);
    warn(job, hex_format("%s, since no block has the tag \"%s\"%s", outcome, name.text, guess.advice));
    *tag = -1;
    return true;
}

static const char *after_prefix(const char *word, const char *prefix) {
    return strncasecmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static bool is_any(const reaction_reader *job, const char *word) {
    return strcasecmp(word, "any") == 0 && hex_registry_loaded_block(job->registry, "any") == HEX_NO_BLOCK;
}

static bool parse_selector(reaction_reader *job, const char *word, const char *outcome, hex_selector *selector) {
    const char *tag = after_prefix(word, "tag."), *phase = after_prefix(word, "phase.");
    int32_t id = 0;
    const bool sound = tag     ? find_tag(job, tag, outcome, &id)
                       : phase ? hex_parse_choice(phase, hex_phase_names, &id, job->keys.error)
                               : is_any(job, word) || find_block(job, word, &id);
    const int kind = tag ? HEX_BY_TAG : phase ? HEX_BY_PHASE : is_any(job, word) ? HEX_BY_ANY : HEX_BY_BLOCK;
    *selector = (hex_selector){(int16_t)kind, (int16_t)id};
    return sound;
}

static bool parse_reactant(reaction_reader *job, const char *word, hex_reactant *reactant) {
    const bool sound = parse_selector(job, word, "does nothing", &reactant->blocks);
    job->is_idle |= reactant->blocks.id < 0;
    return sound;
}

static bool parse_product(reaction_reader *job, const char *word, hex_reactant *reactant) {
    if (strcasecmp(word, "same") == 0) return true;
    if (after_prefix(word, "tag.") || after_prefix(word, "phase.") || is_any(job, word))
        return hex_fail(job->keys.error, "\"%.60s\" may be many blocks; name one, or write same to keep it", word);
    if (!find_block(job, word, &reactant->into)) return false;
    if (reactant->blocks.kind == HEX_BY_BLOCK && reactant->blocks.id == reactant->into &&
        reactant->into != HEX_NO_BLOCK)
        reactant->into = HEX_SAME_BLOCK;
    return true;
}

static bool add_exception(reaction_reader *job, const char *word, hex_reactant *reactant) {
    if (reactant->exception_count == HEX_MAX_EXCEPTIONS)
        return hex_fail(job->keys.error, "name at most %d, or give them a tag", HEX_MAX_EXCEPTIONS);
    hex_selector *added = &reactant->exceptions[reactant->exception_count];
    if (!parse_selector(job, word, "has an exception for nothing", added)) return false;
    reactant->exception_count += added->id >= 0;
    return true;
}

static void read_exceptions(reaction_reader *job, hex_reactant *reactant) {
    const char *text = cell_text(job, CELL_KEY("except"));
    if (!text) return;
    char *copy = hex_copy_text(text), *rest = copy;
    bool sound = true;
    for (const char *word; sound && (word = hex_next_word(&rest));) sound = add_exception(job, word, reactant);
    free(copy);
    if (!hex_keys_check(&job->keys, sound) || job->is_idle) return;
    for (int32_t block = 0; block < job->registry->block_count; block++)
        if (hex_reactant_picks(reactant, job->registry, block)) return;
    warn(job, hex_copy_text("does nothing, since the exceptions leave no block"));
}

static void read_directions(reaction_reader *job) {
    static const char *const words[] = {"beside", "above", "below", NULL};
    static const uint32_t sets[] = {HEX_ANY_SIDE, 1U << HEX_TO_UP, 1U << HEX_TO_DOWN};
    hex_keys *keys = &job->keys;
    const char *text = hex_key_text(keys, "where");
    if (!text) return;
    char *copy = hex_copy_text(text), *rest = copy;
    bool sound = job->reaction.reactant_count == 2 ||
                 hex_fail(keys->error, "the reaction has no second cell; name one in from and into");
    uint32_t directions = 0;
    int32_t choice = 0;
    for (const char *word; sound && (word = hex_next_word(&rest)); directions |= sets[choice])
        sound = hex_parse_choice(word, words, &choice, keys->error);
    free(copy);
    hex_keys_check(keys, sound && (directions || hex_fail(keys->error, "give beside, above or below, or several")));
    job->reaction.directions = directions;
}

typedef bool word_parser(reaction_reader *job, const char *word, hex_reactant *reactant);

/* "A", "A B" or "A + B". Returns how many blocks, or 0 if the key is absent or unsound. */
static int read_blocks(reaction_reader *job, const char *key, word_parser *parse) {
    const char *text = hex_key_text(&job->keys, key);
    if (!text) return 0;
    char *copy = hex_copy_text(text), *rest = copy;
    for (char *plus = copy; (plus = strchr(plus, '+'));) *plus = ' ';
    const char *words[3];
    int count = 0;
    while (count < 3 && (words[count] = hex_next_word(&rest))) count++;
    bool sound = count == 1 || count == 2 ||
                 hex_fail(job->keys.error, "name one block, or two that touch%s",
                          strstr(text, "->") ? "; the products go in into" : "");
    for (int i = 0; sound && i < count; i++) sound = parse(job, words[i], &job->reaction.reactants[i]);
    free(copy);
    return hex_keys_check(&job->keys, sound) ? count : 0;
}

static bool check_bounds(reaction_reader *job, hex_int_range bounds, const char *what) {
    return hex_keys_check(&job->keys,
                          bounds.min <= bounds.max || hex_fail(job->keys.error,
                                                               "no %s can meet both this and the other keys, "
                                                               "so the reaction would never happen",
                                                               what));
}

#define READ_BOUNDS(job, what, bounds) read_bounds(job, CELL_KEY("min_" what), CELL_KEY("max_" what), what, bounds)
static void read_bounds(reaction_reader *job, cell_key min, cell_key max, const char *what, hex_int_range *bounds) {
    const int32_t most = bounds->max;
    if (cell_integer(job, min, 0, most, &bounds->min)) check_bounds(job, *bounds, what);
    if (cell_integer(job, max, 0, most, &bounds->max)) check_bounds(job, *bounds, what);
}

static bool read_pressure(reaction_reader *job, cell_key key, int32_t *value) {
    const char *text = cell_text(job, key);
    return text && hex_keys_check(&job->keys, hex_parse_decimal(text, -MOST_PRESSURE * HEX_ONE, MOST_PRESSURE * HEX_ONE,
                                                                value, job->keys.error));
}

/* Each end is rounded inward, to a value that a reading can have. */
static void read_pressures(reaction_reader *job, hex_int_range *bounds) {
    enum { STEP_BITS = 12 };
    _Static_assert(HEX_PRESSURE_STEPS_ << STEP_BITS == HEX_ONE, "a fraction has so many more bits than a reading");
    int32_t value = 0;
    if (read_pressure(job, CELL_KEY("min_pressure"), &value)) bounds->min = -(-value >> STEP_BITS);
    if (!read_pressure(job, CELL_KEY("max_pressure"), &value)) return;
    bounds->max = value >> STEP_BITS;
    check_bounds(job, *bounds, "pressure");
}

static void read_conditions(reaction_reader *job, hex_reactant *reactant) {
    READ_BOUNDS(job, "heat", &reactant->heat);
    READ_BOUNDS(job, "state", &reactant->state);
    READ_BOUNDS(job, "light", &reactant->light);
    read_pressures(job, &reactant->pressure);
    const char *impurity = cell_text(job, CELL_KEY("has_impurity"));
    const bool is_clean = impurity && strcasecmp(impurity, "none") == 0;
    if (impurity && !is_clean && hex_keys_check(&job->keys, find_impurity(job, impurity, &reactant->impurity)))
        reactant->ratio.min = 1;
    READ_BOUNDS(job, "ratio", &reactant->ratio);
    if (!is_clean || !cell_text(job, CELL_KEY("has_impurity"))) return;
    reactant->ratio.max = 0;
    check_bounds(job, reactant->ratio, "ratio");
}

/* Call it for a set_ key that is given. */
static bool begin_setting(reaction_reader *job, hex_effect *effect, const char *what) {
    effect->kind = HEX_SET_AMOUNT;
    return hex_keys_check(&job->keys,
                          !effect->amount || hex_fail(job->keys.error, "add_%s is given too; keep one of them", what));
}

static void read_heat_effect(reaction_reader *job, hex_reactant *reactant) {
    hex_effect *effect = &reactant->new_heat;
    if (cell_integer(job, CELL_KEY("add_heat"), -HEX_MAX_HEAT, HEX_MAX_HEAT, &effect->amount)) {
        reactant->heat.min = HEX_MAX(reactant->heat.min, -effect->amount);
        check_bounds(job, reactant->heat, "heat");
    }
    const char *text = cell_text(job, CELL_KEY("set_heat"));
    if (!text || !begin_setting(job, effect, "heat")) return;
    if (strcasecmp(text, "fresh") == 0)
        effect->kind = HEX_SET_FRESH;
    else
        hex_keys_check(&job->keys, hex_parse_int32(text, 0, HEX_MAX_HEAT, &effect->amount, job->keys.error));
}

static void read_state_effect(reaction_reader *job, hex_effect *effect) {
    cell_integer(job, CELL_KEY("add_state"), -UINT8_MAX, UINT8_MAX, &effect->amount);
    const char *text = cell_text(job, CELL_KEY("set_state"));
    if (text && begin_setting(job, effect, "state"))
        hex_keys_check(&job->keys, hex_parse_int32(text, 0, UINT8_MAX, &effect->amount, job->keys.error));
}

/* "NAME UNITS", or "NAME" for a full load. */
static bool parse_units(reaction_reader *job, const char *text, int32_t least, hex_reactant *reactant) {
    hex_error *error = job->keys.error;
    char *copy = hex_copy_text(text), *rest = copy;
    const char *name = hex_next_word(&rest), *number = hex_next_word(&rest);
    reactant->new_ratio.amount = HEX_MAX_RATIO;
    const bool sound =
        name && !hex_next_word(&rest)
            ? find_impurity(job, name, &reactant->new_impurity) &&
                  (!number || hex_parse_int32(number, least, HEX_MAX_RATIO, &reactant->new_ratio.amount, error))
            : hex_fail(error, "give a name and a number of units, such as brine 15");
    free(copy);
    return sound;
}

/* So that no unit is lost or made up. */
static void require_room(reaction_reader *job, hex_reactant *reactant) {
    const int32_t units = reactant->new_ratio.amount;
    const bool has_other = reactant->impurity != HEX_ANY_IMPURITY && reactant->impurity != reactant->new_impurity;
    reactant->impurity = reactant->new_impurity;
    reactant->ratio.min = HEX_MAX(reactant->ratio.min, -units);
    reactant->ratio.max = has_other && !job->is_idle ? 0 : HEX_MIN(reactant->ratio.max, HEX_MAX_RATIO - units);
    check_bounds(job, reactant->ratio, "impurity");
}

static void read_impurity_effect(reaction_reader *job, hex_reactant *reactant) {
    const char *text = cell_text(job, CELL_KEY("add_impurity"));
    if (text && hex_keys_check(&job->keys, parse_units(job, text, -HEX_MAX_RATIO, reactant)) &&
        reactant->new_ratio.amount)
        require_room(job, reactant);
    text = cell_text(job, CELL_KEY("set_impurity"));
    if (text && begin_setting(job, &reactant->new_ratio, "impurity") && strcasecmp(text, "none") != 0)
        hex_keys_check(&job->keys, parse_units(job, text, 0, reactant));
}

static void read_reactants(reaction_reader *job) {
    hex_keys *keys = &job->keys;
    hex_reaction *reaction = &job->reaction;
    const int from = read_blocks(job, "from", parse_reactant), into = read_blocks(job, "into", parse_product);
    if (from && into && from != into)
        hex_keys_check(keys, hex_fail(keys->error, "%s",
                                      from == 2 ? "from has two blocks, so name two; same keeps "
                                                  "one as it is, and air takes it away"
                                                : "from has one block, so name one; for a second "
                                                  "product, add air to from"));
    reaction->reactant_count = from ? from : 2;
    read_directions(job);
    for (job->which = 0; job->which < 2; job->which++) {
        hex_reactant *reactant = &reaction->reactants[job->which];
        read_exceptions(job, reactant);
        read_conditions(job, reactant);
        read_heat_effect(job, reactant);
        read_state_effect(job, &reactant->new_state);
        read_impurity_effect(job, reactant);
    }
    hex_keys_require(keys, from, "from = BLOCK, or two blocks that touch");
    hex_keys_require(keys, into, "into, with what each block of from becomes");
    if (!keys->failed && hex_is_catalyst(&reaction->reactants[0]) && hex_is_catalyst(&reaction->reactants[1])) {
        hex_key_text(keys, "into");
        hex_keys_check(keys, hex_fail(keys->error, "the reaction changes nothing; name another block, or add an "
                                                   "effect such as add_heat"));
    }
}

/* Keys that people try, and which are no slips of the finger. */
static void refuse_guessed_keys(hex_keys *keys) {
    static const char *const advice[][2] = {
        {"heat", "use min_heat or max_heat for a condition, or add_heat or set_heat for an effect"},
        {"state", "use min_state or max_state for a condition, or add_state or set_state for an effect"},
        {"impurity", "use has_impurity for a condition, or add_impurity or set_impurity for an effect"},
        {"light", "use min_light or max_light"},
        {"pressure", "use min_pressure or max_pressure"}};
    for (size_t i = 0; i < keys->section->entries.count; i++) {
        const char *key = keys->section->entries.items[i].key, *dot = strchr(key, '.');
        if (after_prefix(key, "first.") && hex_key_text(keys, key))
            hex_keys_check(keys, hex_fail(keys->error, "write just %s for the first cell", dot + 1));
        for (size_t k = 0; k < HEX_COUNT(advice); k++)
            if (strcasecmp(dot ? dot + 1 : key, advice[k][0]) == 0 && hex_key_text(keys, key))
                hex_keys_check(keys, hex_fail(keys->error, "%s", advice[k][1]));
    }
}

static void read_whole(reaction_reader *job) {
    hex_keys *keys = &job->keys;
    refuse_guessed_keys(keys);
    hex_key_boolean(keys, "enabled", &job->enabled);
    hex_key_decimal(keys, "chance", 0, HEX_ONE, &job->reaction.chance);
    const char *help = hex_key_text(keys, "help");
    if (help) hex_keys_check(keys, hex_check_help(help, keys->error));
    const char *counter = hex_key_text(keys, "counter");
    if (counter)
        hex_keys_check(keys, hex_registry_counter(job->registry, counter, &job->reaction.counter, keys->error));
    read_reactants(job);
}

bool hex_read_reaction(const hex_section *section, hex_registry *registry, hex_reactions *reactions,
                       hex_texts *warnings, hex_error *error) {
    /* A rule may have the same name, and must not have the same draws. */
    const uint64_t salt = hex_mix(hex_name_hash("reaction"), hex_name_hash(section->name.text));
    reaction_reader job = {.keys = {.section = section,
                                    .error = error,
                                    .known = "; it has from, into, where, chance, counter, help and enabled, "
                                             "conditions such as min_heat or has_impurity, and "
                                             "effects such as add_heat or set_state"},
                           .registry = registry,
                           .warnings = warnings,
                           .enabled = true,
                           .reaction = {.salt = salt,
                                        .chance = HEX_ONE,
                                        .counter = -1,
                                        .directions = HEX_ANY_WAY,
                                        .reactants = {hex_plain_reactant, hex_plain_reactant}}};
    read_whole(&job);
    if (!hex_keys_finish(&job.keys)) return false;
    if (!job.enabled || job.is_idle || !job.reaction.chance) return true;
    if (reactions->count == HEX_MAX_REACTIONS)
        return hex_fail(error, "%s: %s: a config has at most %d reactions", section->where, section->title,
                        HEX_MAX_REACTIONS);
    hex_reaction *added = HEX_PUSH(*reactions);
    *added = job.reaction;
    if (hex_is_catalyst(&added->reactants[0])) {
        added->reactants[0] = job.reaction.reactants[1];
        added->reactants[1] = job.reaction.reactants[0];
        added->directions = hex_reversed_directions(added->directions);
    }
    return true;
}
