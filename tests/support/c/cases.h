/* How a C test names its cases. */
#ifndef HEX_TESTS_CASES_H
#define HEX_TESTS_CASES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
/* cmocka.h needs those first. */
#include <cmocka.h>

/* Runs all of a file's tests, or the one that the command line names. */
#define TEST_MAIN(...)                                       \
    int main(int count, char **arguments) {                  \
        const struct CMUnitTest tests[] = {__VA_ARGS__};     \
        if (count > 1) cmocka_set_test_filter(arguments[1]); \
        return cmocka_run_group_tests(tests, NULL, NULL);    \
    }

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
