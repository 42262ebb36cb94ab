/* Starts the child that loads the plugin and runs every test on it, the runner, and puts the report together. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "check/harness.h"

enum { DEFAULT_WORLDS = 512, WORLDS_A_RULE = 16, REPORT_BYTES = 1 << 20, RUNNER_LIMIT = 3 };

/* Shared between the caller and the runner. */
typedef struct runner_results {
    hex_heartbeat heartbeat;
    char report[REPORT_BYTES];
} runner_results;

typedef struct runner_job {
    const hex_check_options *options;
    runner_results *results;
} runner_job;

static void add_note(json_t *notes, const hex_bound_rule *rule, const char *text) {
    hex_error note;
    hex_error_set(&note, "%s: %s", hex_rule_title(rule).text, text);
    json_array_append_new(notes, hex_json_text(note.text));
}

/* The engine never makes a call that `near` hides, so a rule may crash in one. */
static bool check_filters(hex_harness *harness, json_t *notes) {
    const hex_finding *finding = &harness->results->finding;
    for (harness->rule = 0; harness->rule < harness->subject->rule_count; harness->rule++) {
        const hex_bound_rule *rule = &harness->subject->rules[harness->rule];
        if (rule->near < 0 && rule->every == 1) continue;
        const hex_flaw flaw = hex_harness_run(harness, hex_test_filters, harness, harness->subject->time_limit);
        if (flaw == HEX_FLAW_FILTER || (flaw && rule->near < 0)) return false;
        if (flaw) add_note(notes, rule, "execute cannot do without .near, so the filter is taken as meant");
        if (!flaw && finding->text.text[0]) add_note(notes, rule, finding->text.text);
    }
    return true;
}

static json_t *list_blocks(const hex_subject *subject, const bool *marked) {
    json_t *names = json_array();
    for (size_t i = 0; i < subject->blocks.count; i++)
        if (marked[subject->blocks.items[i]])
            json_array_append_new(names, json_string(hex_block_name(subject, subject->blocks.items[i])));
    return names;
}

static void add_totals(json_t *report, const hex_subject *subject, const hex_totals *totals) {
    json_t *kernels = json_array();
    FOR_BITS (variant, totals->kernels & 7) json_array_append_new(kernels, json_string(hex_simd_names[variant]));
    json_object_update_new(report, json_pack("{si sI sI so so so}", "worlds", totals->worlds, "calls",
                                             (json_int_t)totals->calls, "writes", (json_int_t)totals->writes, "kernels",
                                             kernels, "makes", list_blocks(subject, totals->made), "destroys",
                                             list_blocks(subject, totals->destroyed)));
}

static void note_coverage_gaps(json_t *notes, const hex_harness *harness) {
    const hex_totals *totals = &harness->results->totals;
    const hex_subject *subject = harness->subject;
    for (uint32_t i = 0; i < subject->rule_count; i++) {
        /* A rule may be there only to make its block rigid. */
        if (!totals->wrote[i % HEX_COUNT(totals->wrote)] && subject->rules[i].requests.solid != HEX_RIGID)
            add_note(notes, &subject->rules[i], "never asked to write, so little of it may have been tried");
        if (subject->rules[i].kernel && !totals->kernels)
            add_note(notes, &subject->rules[i], "no call ran as vectors; `hexworld build --explain` may say why");
    }
    if (subject->rule_count && totals->worlds < harness->worlds)
        json_array_append_new(
            notes, json_sprintf("it is slow, so fewer worlds were tried; --worlds %d tries them all", harness->worlds));
}

/* Calls with a wide reach take several times as long. */
static int32_t count_worlds(const hex_subject *subject) {
    int32_t worlds = DEFAULT_WORLDS;
    for (uint32_t i = 0; i < subject->rule_count; i++)
        if (subject->rules[i].reach > 2) worlds = DEFAULT_WORLDS / 2;
    const int32_t asked = subject->options->worlds;
    return asked ? asked : HEX_MAX(worlds, WORLDS_A_RULE * (int32_t)subject->rule_count);
}

static void test_subject(json_t *report, const hex_subject *subject, hex_heartbeat *heartbeat) {
    hex_harness harness = {subject, hex_shared_memory_create(sizeof(hex_check_results)),
                           hex_shared_memory_create(sizeof(hex_test_world)), heartbeat,
                           .worlds = count_worlds(subject)};
    hex_instrument_prepare();
    json_t *notes = json_object_get(report, "notes");
    bool sound =
        !subject->rule_count || !hex_harness_run(&harness, hex_run_random_worlds, &harness, subject->time_limit);
    add_totals(report, subject, &harness.results->totals);
    if (sound) note_coverage_gaps(notes, &harness);
    sound = sound && check_filters(&harness, notes);
    json_object_set_new(report, "sound", json_boolean(sound));
    if (!sound) json_object_set_new(report, "failure", hex_describe_failure(&harness, hex_shrink(&harness)));
}

static json_t *blank_report(const hex_check_options *options) {
    return json_pack("{so sb si si si s[] s[] s[] s[] sn}", "plugin", hex_json_text(options->plugin), "sound", false,
                     "worlds", 0, "calls", 0, "writes", 0, "kernels", "makes", "destroys", "notes", "failure");
}

static json_t *fail_with(json_t *report, const char *kind, const hex_error *cause) {
    json_object_set_new(report, "failure", json_pack("{ss ss}", "kind", kind, "message", cause->text));
    return report;
}

static void run_checks(void *context) {
    const runner_job *job = context;
    json_t *report = blank_report(job->options);
    hex_subject subject;
    hex_error error;
    if (hex_subject_init(&subject, job->options, &job->results->heartbeat, &error))
        test_subject(report, &subject, &job->results->heartbeat);
    else
        fail_with(report, "load", &error);
    json_dumpb(report, job->results->report, REPORT_BYTES - 1, 0);
}

/* The first line often says why, after a failed assert or a damaged heap. */
static void add_output(json_t *report, int file) {
    char text[200] = "";
    if (read(file, text, sizeof text - 1) <= 0) return;
    char *line = text + strspn(text, "\n");
    line[strcspn(line, "\n")] = '\0';
    hex_make_printable(line);
    json_array_append_new(json_object_get(report, "notes"), json_sprintf("it printed: %s", line));
}

json_t *hex_check_plugin(const hex_check_options *options) {
    hex_error how;
    /* Only the start is ever read. Once the pipe is full, printing fails and does not wait. */
    int output[2];
    if (pipe2(output, O_NONBLOCK | O_CLOEXEC) != 0) {
        hex_error_set(&how, "%s: cannot be checked: %s", options->plugin, strerror(errno));
        return fail_with(blank_report(options), "load", &how);
    }
    runner_job job = {options, hex_shared_memory_create(sizeof(runner_results))};
    const hex_sandbox sandbox = {run_checks, &job, &job.results->heartbeat, NULL, RUNNER_LIMIT, output[1]};
    const hex_sandbox_end end = hex_sandbox_run(sandbox, &how);
    json_t *report = end == HEX_SANDBOX_FINISHED
                         ? json_loadb(job.results->report, strnlen(job.results->report, REPORT_BYTES), 0, NULL)
                         : NULL;
    if (!report) {
        const hex_error cause = end == HEX_SANDBOX_FINISHED ? (hex_error){"left no report"} : how;
        hex_error_set(&how, "%s: %s%s", options->plugin,
                      end == HEX_SANDBOX_NOT_STARTED ? "" : "the process that loaded it ", cause.text);
        report = fail_with(blank_report(options), "load", &how);
    }
    add_output(report, output[0]);
    hex_shared_memory_destroy(job.results, sizeof(runner_results));
    close(output[0]);
    close(output[1]);
    return report;
}
