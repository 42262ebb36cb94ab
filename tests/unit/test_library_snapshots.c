/* Snapshots of an embedded world. test_library_processes.py restores one in another process. */
#include <stdlib.h>
#include <xxhash.h>

#include "library_world.h"

typedef struct snapshot {
    uint8_t *bytes;
    size_t size;
} snapshot;

static snapshot take(hexworld *world) {
    snapshot copy = {0};
    const void *bytes = hexworld_snapshot(world, &copy.size);
    copy.bytes = memcpy(malloc(copy.size), bytes, copy.size);
    return copy;
}

static void assert_is_at(hexworld *world, snapshot wanted) {
    size_t size = 0;
    const void *bytes = hexworld_snapshot(world, &size);
    assert_int_equal(size, wanted.size);
    assert_memory_equal(bytes, wanted.bytes, size);
}

TEST(a_restored_world_goes_on_bit_for_bit_from_any_step) {
    hexworld *world = open_yard(NULL), *other = open_yard(TEXTS("world.seed=99", "engine.threads=1"));
    assert_true(hexworld_rebuild(world, 3, TEXTS("rule.spring.rate=0.4", "agent.bob.hang=5")));
    for (int round = 0; round < 5; round++) {
        if (round == 3) heat_peg(world), assert_false(hexworld_step(world, 1)); /* so its rule is off */
        assert_true(hexworld_act(world, 1, HEXWORLD_JUMP));
        const snapshot kept = take(world);
        assert_true(hexworld_restore(other, kept.bytes, kept.size));
        assert_is_at(other, kept);
        assert_true(hexworld_step(world, 1) && hexworld_step(other, 1));
        const uint64_t future = play(world, 3);
        assert_int_equal(play(other, 3), future);
        play(other, round);
        free(kept.bytes);
    }
    assert_true(hexworld_reset(world, 4) && hexworld_reset(other, 4));
    assert_int_equal(play(world, 4), play(other, 4));
    hexworld_close(world);
    hexworld_close(other);
}

TEST(a_snapshot_goes_by_names_and_another_worlds_is_refused) {
    hexworld *world = open_yard(TEXTS("block.tin.color=#888888", "shape.floor.block=tin"));
    hexworld *shuffled = open_yard(TEXTS("block.lead.color=#444444", "block.tin.color=#888888"));
    assert_int_not_equal(hexworld_block_id(world, "tin"), hexworld_block_id(shuffled, "tin"));
    play(world, 3);
    const snapshot kept = take(world);
    assert_true(hexworld_restore(shuffled, kept.bytes, kept.size));
    assert_true(hexworld_step(world, 5) && hexworld_step(shuffled, 5));
    assert_int_equal(hexworld_hash(shuffled), hexworld_hash(world));

    const char *const strangers[][3] = {{"world.seed=1", NULL, "the block \"tin\", which this world lacks"},
                                        {"world.size=33 16 18", NULL, "of a world of 33 16 17"},
                                        {"block.tin.color=#888888", "agent.cat.facing=1", "2 agents, and this world 3"},
                                        {"rule.peg.counter=nailed", NULL, "the counter \"pegged\""}};
    for (size_t i = 0; i < sizeof strangers / sizeof *strangers; i++) {
        hexworld *stranger = open_yard(TEXTS(strangers[i][0], strangers[i][1]));
        ASSERT_REFUSED(hexworld_restore(stranger, kept.bytes, kept.size), strangers[i][2]);
        hexworld_close(stranger);
    }
    free(kept.bytes);
    hexworld_close(shuffled);
    hexworld_close(world);
}

/* The copy is just as long as it is said to be, so that a sanitizer sees any read past it. */
static bool restore_changed(hexworld *world, snapshot sound, size_t size, size_t at, uint8_t change, bool forged) {
    uint8_t *bytes = memcpy(malloc(size + !size), sound.bytes, size);
    if (at < size) bytes[at] ^= change;
    if (forged && size >= sizeof(uint64_t)) {
        const uint64_t checksum = XXH3_64bits(bytes, size - sizeof checksum);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
    const bool restored = hexworld_restore(world, bytes, size);
    free(bytes);
    return restored;
}

TEST(damaged_bytes_are_refused_and_forged_ones_never_crash) {
    hexworld *world = open_yard(TEXTS("world.size=3 16 11", "engine.threads=1"));
    assert_true(hexworld_rebuild(world, 0, TEXTS("rule.spring.rate=0.4")));
    play(world, 2);
    const snapshot sound = take(world);
    ASSERT_REFUSED(restore_changed(world, sound, sound.size, 0, 1, true), "no snapshot");
    ASSERT_REFUSED(restore_changed(world, sound, sound.size, 8, 1, true), "it has version 5");
    for (size_t at = 0; at < sound.size; at++) {
        assert_false(restore_changed(world, sound, sound.size, at, (uint8_t)(1 << at % 8), false));
        assert_false(restore_changed(world, sound, at, at, 0, at % 29 == 0));
    }
    assert_is_at(world, sound);

    /* Most bytes are cells, and few of those need trying. */
    int taken = 0, refused = 0;
    for (size_t at = 0; at < sound.size; at += at < 120 || sound.size - at < 720 ? 3 : 31) {
        if (restore_changed(world, sound, sound.size, at, (uint8_t)(hexworld_next_seed(at) | 1), true))
            taken++, hexworld_task_step(world, (int32_t[]){1, 5}, NULL, NULL), look_over(world);
        else
            refused++;
    }
    assert_true(taken > 20 && refused > 20);
    free(sound.bytes);
    hexworld_close(world);
}

TEST(the_names_that_a_reload_left_are_restored_and_forged_ones_never_crash) {
    const hexworld_options options = yard_options("[block.tin]\n[impurity.rust]\n");
    hexworld *world = hexworld_open(&options);
    assert_true(hexworld_paint(world, TEXTS("block=tin", "impurity=rust 3", "box=0 0 0 2 0 2")) > 0);
    hexworld *other = open_yard(NULL); /* which writes the config again, without them */
    assert_true(hexworld_reload(world));
    const snapshot sound = take(world);
    assert_true(hexworld_restore(other, sound.bytes, sound.size));
    assert_int_equal(play(other, 3), play(world, 3));

    int refused = 0;
    for (size_t at = 48; at < 1300; at += 7)
        refused += !restore_changed(other, sound, sound.size, at, (uint8_t)(hexworld_next_seed(at) | 1), true);
    assert_true(refused > 20 && hexworld_reset(other, 0));
    assert_int_equal(hexworld_block_id(other, "tin"), HEX_NO_BLOCK);
    free(sound.bytes);
    hexworld_close(other);
    hexworld_close(world);
}

TEST_MAIN(cmocka_unit_test(a_restored_world_goes_on_bit_for_bit_from_any_step),
          cmocka_unit_test(a_snapshot_goes_by_names_and_another_worlds_is_refused),
          cmocka_unit_test(damaged_bytes_are_refused_and_forged_ones_never_crash),
          cmocka_unit_test(the_names_that_a_reload_left_are_restored_and_forged_ones_never_crash))
