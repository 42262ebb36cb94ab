/* The one header that a plugin includes, and how a plugin describes itself to the host.
 *
 *   cell.h    the cell, directions and offsets
 *   site.h    what a call of `execute` can do
 *   around.h  helpers for rules that look at the cells around them
 *   ways.h    helpers for rules that move things
 *   forces.h  gas pressure, and pushing a rigid piece
 *   wind.h    the wind
 *   weight.h  falling and throwing
 *   light.h   the light of the sky, and of what glows
 *
 * A plugin links against nothing, and exports one constant, made by HEX_PLUGIN. In every struct here a member left
 * at zero means its default. Structs only ever grow at the end, so a built plugin loads in every later release.
 * The plugin owns all that it points to, which must not change while it is loaded. */
#ifndef HEXWORLD_PLUGIN_H
#define HEXWORLD_PLUGIN_H

#include "around.h"
#include "cell.h"
#include "forces.h"
#include "light.h"
#include "site.h"
#include "ways.h"
#include "weight.h"
#include "wind.h"

/* Rises when the header gains something. A host loads plugins of its own revision and of every earlier one. */
enum { HEX_ABI = 4 };

/* A real zero, for a member in which 0 means the default. */
enum { HEX_ZERO = -1 };

/* An array, for any member whose type ends in _list. */
#define HEX_LIST(array) \
    { (array), sizeof(array) / sizeof((array)[0]), sizeof((array)[0]) }

#define HEX_LIST_OF_(type)         \
    struct {                       \
        const type *items;         \
        uint32_t count, item_size; \
    }

/* Names of blocks, impurities, tags, counters, rules and parameters have at most this many bytes. */
enum { HEX_MAX_NAME = 40, HEX_MAX_HELP = 200 };

typedef struct hex_tag {
    const char *name;
    int32_t value;
} hex_tag;
typedef HEX_LIST_OF_(hex_tag) hex_tag_list;

/* How a block looks in one state. Its own colour and glow are those of state 0. Between two looks they are blended,
 * and after the last they stay. */
typedef struct hex_look {
    int32_t state; /* 0 to 255 */
    int32_t color; /* 0xRRGGBB, or HEX_ZERO for black; default: the block's own */
    double glow;   /* up to 1, or HEX_ZERO; default: the block's own */
} hex_look;
typedef HEX_LIST_OF_(hex_look) hex_look_list;
enum { HEX_MAX_LOOKS = 16 };

/* A block that the plugin defines. The config can override every property. */
typedef struct hex_block {
    const char *name;
    int32_t id;      /* 1 to 4094, except HEX_OUTSIDE; default: a free one */
    int32_t phase;   /* default: HEX_SOLID */
    int32_t density; /* kg/m³; default: 2000 for a solid, 1000 for a liquid and 1 for a gas */
    int32_t color;   /* 0xRRGGBB, or HEX_ZERO for black; default: one picked by the name */
    double opacity;  /* up to 1, or HEX_ZERO; default: 1 for a solid, 0.6 for a liquid and 0.3 for a gas */
    double glow;     /* 0 to 1 */
    int32_t heat;    /* of a fresh cell, or HEX_ZERO; default: HEX_AMBIENT_HEAT */
    int32_t state;   /* of a fresh cell */
    hex_tag_list tags;
    double conductivity; /* of heat, up to 1, or HEX_ZERO; default: 0.5, but 0.25 for a gas */
    double cooling;  /* how fast its heat fades to the ambient, up to 1, or HEX_ZERO; default: 0.15 for a gas, else 0 */
    double fluidity; /* how fast a liquid runs and levels, up to 1 (the default), or HEX_ZERO */
    const char *hot_into, *cold_into; /* the blocks that it turns into, if they are loaded: */
    int32_t hot_at, cold_at;          /* at this heat or more, and at this heat or less */
    bool holds_heat;                  /* its heat stays at `heat` */
    double expansion;    /* of a gas: how many cells of room each of its cells wants, from 1 (the default) to 200 */
    hex_look_list looks; /* up to HEX_MAX_LOOKS */
    int32_t look_mask;   /* the bits of a cell's state by which its look goes; default: all */
    const char *help;    /* one line on what it is and does, of up to HEX_MAX_HELP bytes */
    const char *group;   /* a name, such as "metals"; a palette keeps a group's blocks together */
    int32_t latent_heat; /* what it takes to become `hot_into`, up to HEX_MAX_HEAT; that block gives it back */
    bool needs_sky;      /* it cools only with nothing but gas above it, as does any gas that gives no `cooling` */
} hex_block;
typedef HEX_LIST_OF_(hex_block) hex_block_list;

typedef struct hex_impurity {
    const char *name;
    int32_t color;      /* as a block's */
    double spread;      /* how fast it spreads, up to 1 (the default); HEX_ZERO: it stays in its cell */
    double fade;        /* the chance, each tick, that a cell loses one unit of it */
    const char *leaves; /* it stays behind when its liquid boils, and HEX_MAX_RATIO units make a cell of this block */
} hex_impurity;
typedef HEX_LIST_OF_(hex_impurity) hex_impurity_list;

/* The types of parameters, and what hex_param gives for each. */
enum {
    HEX_INTEGER,  /* the number */
    HEX_BOOLEAN,  /* 0 or 1 */
    HEX_DECIMAL,  /* a fraction: 0.25 is given as HEX_ONE / 4 */
    HEX_BLOCK,    /* the block's id, or HEX_NO_BLOCK if it is not loaded */
    HEX_IMPURITY, /* the impurity's id, or 0 if it is not loaded */
    HEX_TAG,      /* a tag, for hex_tag_of */
    HEX_COUNTER   /* a counter, for hex_count */
};

/* A setting: a key of the plugin's [rule.NAME] section, which all its rules read by its index in `params`. */
typedef struct hex_parameter {
    const char *name;
    int32_t type;
    double value;     /* the default of the first three types, as the config would write it */
    const char *text; /* the default of the others: a name */
    double min, max;  /* both 0: any integer, or a decimal from 0 to 1 */
    const char *help;
} hex_parameter;
typedef HEX_LIST_OF_(hex_parameter) hex_parameter_list;

/* The whole meaning of a rule, for one cell. The host calls it on several threads at once, in any order, skips
 * calls that cannot matter, and may make calls whose requests it drops. So it must keep no state, and depend on
 * nothing but what it reads through `site`. */
typedef void hex_execute(hex_site *site);

/* How the host may move the solid that a rule runs on. Of a block's rules, the one that is last in this list counts. */
enum {
    HEX_FIXED,    /* it holds pieces up, and guides them */
    HEX_COHESIVE, /* as HEX_LOOSE, but only while it hangs on to nothing beside it */
    HEX_LOOSE,    /* pieces carry it and push it */
    HEX_RIGID     /* its touching cells are a piece, which falls, floats and slides as one */
};

typedef struct hex_rule {
    const char *name;  /* tells the further rules of one plugin apart */
    const char *block; /* whose cells it runs on, from this plugin or another; while that is missing it is idle */
    hex_execute *execute;
    const void *reserved_;
    int32_t reach;    /* the radius of the prism that it may read and write: 1 (the default) to HEX_MAX_REACH */
    int32_t priority; /* -100 to 100; of two calls that write one cell, the higher wins */
    /* Filters. They are quicker than the same tests in `execute`, and let a cell with nothing to do sleep. */
    const char *near;  /* act only where one of the eight neighbours is this block */
    double chance;     /* act only with this chance, up to 1 (the default), or HEX_ZERO */
    int32_t every;     /* act only on every Nth of the cell's steps */
    bool levels;       /* the host levels the bodies of the liquid that it runs on, and derives their stress */
    bool flows;        /* that, and it moves the liquid's open surfaces as waves and currents: see hex_flow */
    const char *drag;  /* the name of a decimal parameter: how rough the bed is to that flow; without one, 0.1 */
    int32_t solid;     /* default: HEX_FIXED */
    const char *roots; /* the name of a tag parameter: a rigid trunk that stands on a block with that tag is rooted */
    const char *wind, *wind_toward; /* the names of a decimal and an integer parameter: the host blows that wind */
    const char *carried;    /* the name of a tag parameter: it carries the blocks with that tag, the gases that the rule
                               runs on, and air's heat and impurities */
    const char *applies_to; /* the name of a tag or block parameter: it runs on every block that has that tag, or on
                               that block. `block` may then be left out */
} hex_rule;
typedef HEX_LIST_OF_(hex_rule) hex_rule_list;

typedef struct hex_plugin {
    uint32_t abi, size;
    /* The main rule, if there is one. These mean the same as in hex_rule. */
    const char *block;
    hex_execute *execute;
    const void *reserved_;
    int32_t reach, priority;
    const char *near;
    double chance;
    int32_t every;

    hex_parameter_list params;
    hex_block_list blocks;
    hex_impurity_list impurities;
    hex_rule_list rules; /* further rules, which run after the main one */
    const char *help;    /* one line on what the plugin does */
    bool levels, flows;  /* of the main rule, as are all that follow */
    const char *drag;
    int32_t solid;
    const char *roots, *wind, *wind_toward, *carried, *applies_to;
} hex_plugin;

#ifdef __cplusplus
/* Members are meant to be left out, which g++ warns of even where the others are named. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#define HEX_EXPORT_ extern "C" __attribute__((visibility("default")))
#else
#define HEX_EXPORT_ __attribute__((visibility("default")))
#endif

/* clang-format off */
#define HEX_KERNEL(name, row)                                                                                     \
    _Pragma("GCC error \"delete this HEX_KERNEL, its helpers and .kernel: the build now generates the kernel\"") \
    static void name(void *row) /* NOLINT(bugprone-macro-parentheses): a declaration */
/* clang-format on */

/* Once in each plugin: `HEX_PLUGIN(.block = "water", .execute = evaporate);`. C++ needs the members in order. */
#define HEX_PLUGIN(...) \
    HEX_EXPORT_ const hex_plugin hexworld_plugin = {.abi = HEX_ABI, .size = sizeof(hex_plugin), __VA_ARGS__}

#endif
