/* What libhexworld does to the process that it is in. Usage: host CONFIG fork|memory */
#include <hexworld/agents.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORLDS = 4, MOST_AGENTS = 2 };

static const int32_t actions[WORLDS * MOST_AGENTS] = {1, 2, 4, 5, 1, 1, 2, 6};
static const hexworld_results unwanted = {.size = sizeof unwanted};

static void check(bool done) {
    if (done) return;
    fprintf(stderr, "%s\n", hexworld_error());
    exit(1);
}

static void step(hexworld_batch *batch, int steps) {
    while (steps--) check(hexworld_batch_step(batch, actions, &unwanted));
}

/* The child and then the parent go on with a batch from before the fork, and with a new one, and each meet a fault. */
static void go_on_after_fork(const hexworld_options *options, hexworld_batch *old) {
    step(old, 2);
    const pid_t child = fork();
    int status = 0;
    if (child) check(waitpid(child, &status, 0) == child && status == 0);
    hexworld_batch *batches[] = {old, hexworld_batch_open(options, WORLDS, 2)};
    for (int i = 0; i < 2; i++) {
        step(batches[i], 3);
        hexworld *world = hexworld_batch_world(batches[i], WORLDS - 1);
        hexworld_paint(world, (const char *[]){"block=peg", "heat=63", "box=0 9 0 0 9 0", NULL});
        check(!hexworld_batch_step(batches[i], actions, &unwanted));
        printf("%llx %s\n", (unsigned long long)hexworld_hash(world), hexworld_error());
        hexworld_batch_close(batches[i]);
    }
}

/* Prints the bytes in use after each round of all that a learner does. */
static void weigh_rounds(const hexworld_options *options, hexworld_batch *batch) {
    hexworld *world = hexworld_batch_world(batch, 0);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 10; i++) {
            size_t size = 0;
            const void *bytes = hexworld_snapshot(world, &size);
            check(hexworld_rebuild(world, 1, (const char *[]){i % 2 ? "rule.spring.rate=0.5" : NULL, NULL}));
            check(!hexworld_rebuild(world, 1, (const char *[]){"senses.smell=yes", NULL}));
            step(batch, 12);
            check(hexworld_restore(world, bytes, size) && hexworld_batch_reload(batch));
        }
        hexworld_batch_close(hexworld_batch_open(options, WORLDS, 1));
        check(hexworld_batch_reset(batch, (uint64_t[WORLDS]){0}, NULL, &unwanted));
        const struct mallinfo2 heap = mallinfo2();
        printf("%zu\n", heap.uordblks + heap.hblkhd);
    }
    hexworld_batch_close(batch);
}

int main(int count, char **words) {
    if (count != 3) return 2;
    const bool forks = strcmp(words[2], "fork") == 0;
    const hexworld_options options = {.size = sizeof options, .config = words[1]};
    hexworld_batch *batch = hexworld_batch_open(&options, WORLDS, forks ? 2 : 1);
    check(batch);
    (forks ? go_on_after_fork : weigh_rounds)(&options, batch);
    return 0;
}
