/* Uses libhexworld as a stranger's program would: it runs the steps that its arguments name, and prints each result. */
#include <hexworld/embed.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void report(void *context, int kind, const char *line) {
    fprintf((FILE *)context, "report %d %s\n", kind, line);
}

static void print_state(hexworld *world) {
    hex_point size = hexworld_size(world);
    printf("state {\"tick\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\", \"at_rest\": %s, \"size\": [%d, %d, %d]",
           hexworld_tick(world), hexworld_hash(world), hexworld_at_rest(world) ? "true" : "false", size.x, size.y,
           size.z);
    const char *before = ", \"counts\": {";
    for (int block = -1; block <= HEX_NO_BLOCK; block++) {
        const char *name = hexworld_block_name(world, block);
        if (!name || block == HEX_OUTSIDE) continue;
        printf("%s\"%s\": %" PRId64, before, name, hexworld_block_count(world, hexworld_block_id(world, name)));
        before = ", ";
    }
    puts("}}");
}

static void print_cell(hexworld *world, char *const *words) {
    int32_t n[3];
    for (int i = 0; i < 3; i++) n[i] = (int32_t)strtol(words[i], NULL, 10);
    hex_point at = {n[0], n[1], n[2]};
    hex_cell cell = hexworld_cell(world, at);
    const char *impurity = hexworld_impurity_name(world, cell.impurity);
    printf("cell %s %s %d\n", hexworld_block_name(world, cell.block), impurity ? impurity : "pure", cell.stress);
}

static void print_result(bool done) { printf("%s%s\n", done ? "done" : "failed ", done ? "" : hexworld_error()); }

/* Returns how many words the step has. */
static int take_step(hexworld *world, char **words) {
    const char *verb = words[0];
    if (strcmp(verb, "state") == 0) return print_state(world), 1;
    if (strcmp(verb, "cell") == 0) return print_cell(world, words + 1), 4;
    if (strcmp(verb, "step") == 0) return print_result(hexworld_step(world, strtoull(words[1], NULL, 10))), 2;
    if (strcmp(verb, "reload") == 0) return print_result(hexworld_reload(world)), 1;
    if (strcmp(verb, "rename") == 0) return rename(words[1], words[2]), 3;
    const char *keys[] = {words[1], words[2], NULL};
    int64_t painted = hexworld_paint(world, keys);
    if (painted < 0) return print_result(false), 3;
    return printf("painted %" PRId64 "\n", painted), 3;
}

static void *run_twin(void *options) {
    hexworld *world = hexworld_open((const hexworld_options *)options);
    return world && hexworld_step(world, 30) ? world : NULL;
}

static void run_twins(hexworld_options *options) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, run_twin, options);
    for (int i = 0; i < 2; i++) {
        void *world = NULL;
        pthread_join(threads[i], &world);
        print_state((hexworld *)world);
        hexworld_close((hexworld *)world);
    }
}

static void try_options(hexworld_options known) {
    struct {
        hexworld_options known;
        uint64_t unknown;
    } newer = {known, 0};
    const size_t sizes[] = {0, sizeof newer, sizeof newer};
    for (int i = 0; i < 3; i++) {
        newer.known.size = sizes[i];
        newer.unknown = i == 2;
        hexworld *world = hexworld_open(&newer.known);
        print_result(world);
        hexworld_close(world);
    }
}

/* Usage: embedder CONFIG OVERRIDE STEP... */
int main(int count, char **words) {
    if (count < 4) return 2;
    const char *overrides[] = {words[2], NULL};
    hexworld_options options = {sizeof options, words[1], overrides, report, stdout};
    if (strcmp(words[3], "twins") == 0) return run_twins(&options), 0;
    if (strcmp(words[3], "options") == 0) return try_options(options), 0;
    hexworld *world = hexworld_open(&options);
    if (!world) return print_result(false), 0;
    for (int next = 3; next < count;) next += take_step(world, words + next);
    hexworld_close(world);
    return 0;
}
