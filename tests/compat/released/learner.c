/* A learner's program, which must do the same when built with the library's headers of any release.
 *
 * Usage: learner CONFIG [SNAPSHOT]. It plays, saves world 0 into "kept" midway, and prints what follows there. With a
 * snapshot it starts from that instead. */
#include <hexworld/agents.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORLDS = 2, MOST = 64, BEFORE = 6, AFTER = 8 };

static void check(bool done) {
    if (done) return;
    fprintf(stderr, "%s\n", hexworld_error());
    exit(1);
}

static void print_senses(hexworld *world, void *const *arrays) {
    for (int i = 0; i < hexworld_sense_count(world); i++) {
        const hexworld_sense *sense = hexworld_sense_at(world, i);
        unsigned sum = 0;
        for (size_t k = 0; k < sense->bytes; k++) sum = sum * 31 + ((const uint8_t *)arrays[i])[k];
        printf(" %s:%d:%d:%d:%g:%g:%s:%x", sense->name, sense->type, sense->rank, sense->shape[0], sense->low,
               sense->high, sense->fields ? sense->fields[0] : "", sum);
    }
}

static void save(hexworld *world) {
    size_t size = 0;
    const void *bytes = hexworld_snapshot(world, &size);
    FILE *file = fopen("kept", "wb");
    check(bytes && file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void restore(hexworld *world, const char *path) {
    static char bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    check(file && hexworld_restore(world, bytes, fread(bytes, 1, sizeof bytes, file)) && fclose(file) == 0);
}

int main(int count, char **words) {
    const hexworld_options options = {.size = sizeof options, .config = words[1]};
    hexworld_batch *batch = hexworld_batch_open(&options, WORLDS, 2);
    check(batch);
    hexworld *world = hexworld_batch_world(batch, 0);
    const size_t agents = WORLDS * (size_t)hexworld_agent_count(world);
    void *arrays[MOST] = {0};
    for (int i = 0; i < hexworld_sense_count(world); i++)
        arrays[i] = calloc(agents, hexworld_sense_at(world, i)->bytes);
    double rewards[MOST];
    uint8_t outcomes[MOST];
    const hexworld_results results = {sizeof results, arrays, rewards, outcomes};

    if (count > 2) {
        restore(world, words[2]);
    } else {
        check(hexworld_rebuild(world, 1, (const char *[]){"shape.dust.density=0.05", "rule.spring.rate=0.5", NULL}));
        check(hexworld_batch_reset(batch, (uint64_t[]){0, 1}, NULL, &results));
        printf("%016" PRIx64 " %s %s\n", hexworld_hash(world), hexworld_action_name(HEXWORLD_JUMP),
               hexworld_action_name(HEXWORLD_PLACE));
    }
    for (int step = count > 2 ? BEFORE : 0; step < BEFORE + AFTER; step++) {
        if (step == BEFORE) save(world);
        int32_t actions[MOST];
        for (size_t i = 0; i < agents; i++) actions[i] = (step * 3 + (int)i) % hexworld_task_action_count(world);
        check(hexworld_batch_step(batch, actions, &results));
        if (step < BEFORE) continue;
        printf("%" PRIu64 " %016" PRIx64 " %g %s", hexworld_tick(world), hexworld_hash(world), rewards[0],
               outcomes[0] == HEXWORLD_OUT_OF_TIME ? "over" : "going");
        print_senses(world, arrays);
        putchar('\n');
    }
    for (int i = 0; i < MOST; i++) free(arrays[i]);
    hexworld_batch_close(batch);
    return 0;
}
