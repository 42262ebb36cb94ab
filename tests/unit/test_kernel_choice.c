/* A long kernel gives way to `execute` only where that is clearly quicker. The times are given, not measured. */
#include "cases.h"
#include "tick/race.h"

/* How many of 640 turns go through `execute`. */
static int executed(hex_race *race, double kernel, double execute) {
    int count = 0;
    for (int turn = 0; turn < 640; turn++) {
        const bool by_execute = hex_race_picks_execute(race);
        hex_race_note(race, by_execute, by_execute ? execute : kernel);
        count += by_execute;
    }
    return count;
}

TEST(a_quick_kernel_is_never_tried_against_execute) { assert_int_equal(executed(&(hex_race){0}, 100e-9, 1e-9), 0); }

TEST(a_slow_kernel_keeps_its_turns_unless_execute_is_much_quicker) {
    assert_in_range(executed(&(hex_race){0}, 1000e-9, 800e-9), 1, 11);
    assert_in_range(executed(&(hex_race){0}, 1000e-9, 100e-9), 625, 639);
}

TEST(a_kernel_that_was_held_up_gets_its_turns_back) {
    hex_race race = {0};
    hex_race_note(&race, false, 1e-3);
    executed(&race, 200e-9, 900e-9);
    executed(&race, 200e-9, 900e-9);
    assert_in_range(executed(&race, 200e-9, 900e-9), 0, 11);
}

TEST_MAIN(cmocka_unit_test(a_quick_kernel_is_never_tried_against_execute),
          cmocka_unit_test(a_slow_kernel_keeps_its_turns_unless_execute_is_much_quicker),
          cmocka_unit_test(a_kernel_that_was_held_up_gets_its_turns_back))
