/* `compare_kernels PLUGIN.so [OTHER.so]` compares each rule's kernels with its `execute`, on random worlds. With a
 * second plugin, that one's rules run in the place of the kernels.
 *
 * For each rule it prints a line: the name, calls, vector calls, writes and faults, and then any difference. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/mix.h"
#include "lockstep.h"

enum { WORLDS_ALONE = 8, WORLDS = 10, SECONDS_A_RULE = 120 };

static const char *name_of(const hex_descriptor *plugin, uint32_t rule) {
    return plugin->rules[rule].name ? plugin->rules[rule].name : "main";
}

/* A rule meets the same worlds in any plugin. In the last few, the rules that follow it run too. */
static bool compare_rule(const hex_descriptor *reference, const hex_descriptor *candidate, uint32_t rule, tally *totals,
                         hex_error *difference) {
    for (int world = 0; world < WORLDS; world++) {
        trial setup = {.seed = hex_mix(hex_name_hash(name_of(reference, rule)), (uint64_t)world), .rule_count = 1};
        if (world >= WORLDS_ALONE) setup.rule_count = world % 2 ? MOST_TRIAL_RULES : 2;
        for (int i = 0; i < setup.rule_count; i++) setup.rules[i] = (rule + (uint32_t)i) % reference->rule_count;
        if (run_in_lockstep(&setup, reference, candidate, world < WORLDS_ALONE ? totals : &(tally){0}, difference))
            continue;
        for (int i = setup.rule_count; --i;)
            hex_error_locate(difference, "with %s", name_of(reference, setup.rules[i]));
        return hex_fail_at(difference, "world %d", world);
    }
    return true;
}

/* In a child process, so that a kernel that crashes or hangs is reported like any other difference. */
static bool report_rule(const hex_descriptor *reference, const hex_descriptor *candidate, uint32_t rule) {
    enum { DIFFERS = 3 };
    const pid_t child = fork();
    if (child == 0) {
        tally totals = {0};
        hex_error difference = {""};
        alarm(SECONDS_A_RULE);
        const bool same = compare_rule(reference, candidate, rule, &totals, &difference);
        dprintf(STDOUT_FILENO, "%s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %s\n", name_of(reference, rule),
                totals.calls, totals.vector_calls, totals.writes, totals.faults, difference.text);
        _exit(same ? 0 : DIFFERS);
    }
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    if (!WIFEXITED(status) || (status && WEXITSTATUS(status) != DIFFERS))
        dprintf(STDOUT_FILENO, "%s 0 0 0 0 the comparison died: %s\n", name_of(reference, rule),
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    return status == 0;
}

int main(int count, char **arguments) {
    if (count < 2 || count > 3) {
        fputs("Usage: compare_kernels PLUGIN.so [OTHER.so]\n", stderr);
        return 2;
    }
    hex_module *reference = load_module_at(arguments[1]), *candidate = load_module_at(arguments[count - 1]);
    assert_int_equal(reference->descriptor.rule_count, candidate->descriptor.rule_count);
    bool same = true;
    for (uint32_t rule = 0; rule < reference->descriptor.rule_count; rule++)
        same &= report_rule(&reference->descriptor, &candidate->descriptor, rule);
    hex_module_release(reference);
    hex_module_release(candidate);
    return !same;
}
