/* The lines that rules log: kept during a pass, and handed on after it, a few a second for each rule. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"
#include "tick/dispatch.h"

enum { LINES_A_SECOND = 5 };

/* It runs as the rule's own code, since a bad format or pointer is the rule's fault. */
void hex_keep_line(hex_site *site, const char *format, ...) {
    const hex_dispatch *dispatch = (const hex_dispatch *)site;
    hex_sim *sim = dispatch->visit->sim;
    hex_rule_log *log = &sim->logs[dispatch->rule - sim->rules.items];
    uint64_t index = atomic_fetch_add_explicit(&log->asked, 1, memory_order_relaxed);
    if (index == 0) sim->logged = true;
    if (index >= HEX_LOG_BURST) return;
    hex_log_line *line = &log->lines[index];
    line->at = site->position_;
    memset(line->text, 0, sizeof line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text, sizeof line->text, format, arguments);
    va_end(arguments);
}

static void tell(const hex_sim *sim, const hex_bound_rule *rule, const char *rest) {
    hex_error line;
    hex_error_set(&line, "[rule.%s]%s%s %s", rule->owner.text, rule->name.text[0] ? " " : "", rule->name.text, rest);
    if (sim->logger) sim->logger(sim->logger_context, line.text);
}

static void tell_skipped(const hex_sim *sim, size_t rule) {
    hex_error text;
    hex_error_set(&text, "logged %" PRIu64 " more lines, which are not shown", sim->logs[rule].skipped);
    if (sim->logs[rule].skipped) tell(sim, &sim->rules.items[rule], text.text);
    sim->logs[rule].skipped = 0;
}

/* `spent_until` runs ahead of the clock by the time that the lines shown have used up. */
static void tell_lines(const hex_sim *sim, size_t rule, uint64_t asked) {
    hex_rule_log *log = &sim->logs[rule];
    const double now = hex_seconds();
    log->spent_until = HEX_MAX(log->spent_until, now);
    uint64_t allowed = (uint64_t)HEX_MAX(HEX_LOG_BURST - (log->spent_until - now) * LINES_A_SECOND, 0);
    /* A flood comes a second's worth at a time, so that the counts of skipped lines are not a flood themselves. */
    const uint64_t shown = log->skipped && allowed < LINES_A_SECOND ? 0 : HEX_MIN(asked, allowed);
    if (shown) tell_skipped(sim, rule);
    for (hex_log_line *line = log->lines; line < log->lines + shown; line++) {
        if (!line->text[0] && sim->faulty_chunk != INT32_MAX) continue; /* it crashed as it was being made */
        hex_error text;
        line->text[sizeof line->text - 1] = '\0';
        hex_error_set(&text, "at (%d, %d, %d), tick %" PRIu64 ": %s", line->at.x, line->at.y, line->at.z,
                      sim->world->tick, hex_trim(line->text));
        tell(sim, &sim->rules.items[rule], text.text);
    }
    log->spent_until += (double)shown / LINES_A_SECOND;
    log->skipped += asked - shown;
}

void hex_flush_logs(hex_sim *sim, bool wanted) {
    if (!sim->logged) return;
    sim->logged = false;
    for (size_t rule = 0; rule < sim->rules.count; rule++) {
        uint64_t asked = atomic_exchange(&sim->logs[rule].asked, 0);
        if (asked && wanted) tell_lines(sim, rule, asked);
    }
}

void hex_end_logs(hex_sim *sim) {
    for (size_t rule = 0; rule < sim->rules.count; rule++) tell_skipped(sim, rule);
    free(sim->logs);
    sim->logs = NULL;
}

void hex_sim_set_logger(hex_sim *sim, hex_logger *logger, void *context) {
    sim->logger = logger;
    sim->logger_context = context;
}
