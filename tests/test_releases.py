"""What was built for an earlier release still works."""

import subprocess
from pathlib import Path

from harness import write

# It includes no header of ours: these are the layouts of ABI 1, and they must never be edited.
ABI_1 = """
#include <stdint.h>
typedef struct { const void *items; uint32_t count, item_size; } list;
typedef struct { uint64_t value; int32_t target, kind; } request;
typedef struct {
    const uint64_t *here; int32_t strides[3], reach, position[3]; uint32_t flags, draws[3];
    uint32_t asked, capacity, param_count;
    request *requests; const int32_t *params; const char *properties, *tags;
    uint32_t block_count, block_stride, tag_count; int32_t size[3]; uint64_t tick;
} site;
typedef struct { uint64_t fresh; int32_t phase, density; } properties;
typedef struct { const char *name; int32_t id, phase, density, color; double opacity, glow; int32_t heat, state;
                 list tags; } block;
typedef struct { const char *name; int32_t color; } impurity;
typedef struct { const char *name; int32_t type; double value; const char *text; double min, max;
                 const char *help; } parameter;
typedef struct { const char *name, *block; void (*execute)(site *); const void *kernel; int32_t reach, priority;
                 const char *near; double chance; int32_t every; } rule;
typedef struct { uint32_t abi, size; const char *block; void (*execute)(site *); const void *kernel;
                 int32_t reach, priority; const char *near; double chance; int32_t every;
                 list params, blocks, impurities, rules; const char *help; } plugin;

static void fall(site *call) { if ((uint16_t)call->here[-call->strides[2]] == 0)
                                   call->requests[call->asked++] = (request){0, -1024 * 1024, 1}; }
static void weigh(site *call) {
    const properties *own = (const void *)(call->properties + (uint16_t)*call->here * call->block_stride);
    uint64_t state = own->density + call->params[0] + call->size[1] + call->tick;
    call->requests[call->asked++] = (request){(*call->here & 0xffffffffffff) | state << 48, 0, 0};
}
static const block blocks[] = {{"pebble", .density = 100}, {"feather", .density = 7}};
static const impurity impurities[] = {{"dust", 1}, {"soot", 2}};
static const parameter params[] = {{"extra", .value = 30}};
static const rule rules[] = {{"one", "pebble", weigh}, {"two", "feather", weigh}};
#define LIST(array) {array, sizeof array / sizeof *array, sizeof *array}
const plugin hexworld_plugin = {1, sizeof(plugin), "pebble", fall, .params = LIST(params), .blocks = LIST(blocks),
                                .impurities = LIST(impurities), .rules = LIST(rules)};
"""


def test_a_plugin_of_abi_1_loads_and_runs(build):
    Path("plugins").mkdir()
    subprocess.run(["cc", "-shared", "-fPIC", write("old.c", ABI_1), "-o", "plugins/old.so"], check=True)
    config = write("scene.ini", "[world]\nsize = 2 9 1\n[plugins]\npath = plugins\n[rule.old]\n"
                   "[shape.a]\nblock = pebble\nsphere = 0 5 0 0\n"
                   "[shape.b]\nblock = feather\nsphere = 1 5 0 0\nimpurity = soot 3\n")
    cells = {at: (cell["block"], cell["state"], cell["impurity"]) for at, cell in build.cells(config, 8).items()}
    assert cells == {(0, 0, 0): ("pebble", "146", ""), (1, 5, 0): ("feather", "53", "soot")}


def test_water_leaves_its_state_to_other_rules(build):
    config = write("scene.ini", "[world]\nsize = 20 12 20\n[rule.water]\n"
                   "[shape.tower]\nblock = water\nprism = 10 2 10 2 9\nstate = 77\n")
    assert {cell["state"] for cell in build.cells(config, 200).values()} == {"77"}
