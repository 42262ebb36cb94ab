/* A long kernel gives way to `execute` only where that is clearly quicker. The times are given, not measured. */
#include "cases.h"
#include "tick/autotune.h"

/* How many of 640 turns go through `execute`. */
static int executed(hex_autotune *tune, double kernel, double execute) {
    int count = 0;
    for (int turn = 0; turn < 640; turn++) {
        const bool by_execute = hex_autotune_picks_execute(tune);
        hex_autotune_note(tune, by_execute, by_execute ? execute : kernel);
        count += by_execute;
    }
    return count;
}

TEST(a_quick_kernel_is_never_tried_against_execute) { assert_int_equal(executed(&(hex_autotune){0}, 100e-9, 1e-9), 0); }

TEST(a_slow_kernel_keeps_its_turns_unless_execute_is_much_quicker) {
    assert_in_range(executed(&(hex_autotune){0}, 1000e-9, 800e-9), 1, 11);
    assert_in_range(executed(&(hex_autotune){0}, 1000e-9, 100e-9), 625, 639);
}

TEST(a_kernel_that_was_held_up_gets_its_turns_back) {
    hex_autotune tune = {0};
    hex_autotune_note(&tune, false, 1e-3);
    executed(&tune, 200e-9, 900e-9);
    executed(&tune, 200e-9, 900e-9);
    assert_in_range(executed(&tune, 200e-9, 900e-9), 0, 11);
}

TEST_MAIN(cmocka_unit_test(a_quick_kernel_is_never_tried_against_execute),
          cmocka_unit_test(a_slow_kernel_keeps_its_turns_unless_execute_is_much_quicker),
          cmocka_unit_test(a_kernel_that_was_held_up_gets_its_turns_back))
