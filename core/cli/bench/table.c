/* Prints the figures of `hexworld bench` for a reader. */
#include <stdio.h>

#include "cli/bench/round.h"

typedef struct amount {
    char text[32];
} amount;

typedef struct rule_row {
    const char *name;
    const json_t *cost;
} rule_row;

static double number(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

static long long whole(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* Three digits, in the largest unit that leaves a whole part. Each unit is 1000 of the one before it. */
static amount scaled(double value, const char *const *units) {
    for (; value >= 999.5 && units[1]; units++) value /= 1000;
    amount shown;
    snprintf(shown.text, sizeof shown.text, "%.*f%s", value < 9.995 ? 2 : value < 99.95, value, *units);
    return shown;
}

static amount duration(double seconds) {
    return scaled(seconds * 1e9, (const char *const[]){" ns", " us", " ms", " s", NULL});
}

static amount count(double value) { return scaled(value, (const char *const[]){"", " k", " M", " G", " T", NULL}); }

static double percent(double part, double all) { return all > 0 ? 100 * part / all : 0; }

static double total_seconds(const json_t *group) {
    const char *name = NULL;
    const json_t *member = NULL;
    double seconds = 0;
    json_object_foreach ((json_t *)group, name, member) seconds += number(member, "seconds");
    return seconds;
}

static const char *plural(long long how_many) { return how_many == 1 ? "" : "s"; }

static void print_world(const json_t *figures) {
    int x = 0, y = 0, z = 0;
    json_unpack(json_object_get(figures, "size"), "[iii]", &x, &y, &z);
    const long long threads = whole(figures, "threads"), rounds = whole(figures, "rounds");
    printf("%d x %d x %d cells, %lld thread%s, %s, best of %lld round%s\n", x, y, z, threads, plural(threads),
           json_string_value(json_object_get(figures, "simd")), rounds, plural(rounds));
    printf("built in %s", duration(number(figures, "build_seconds")).text);
    if (whole(figures, "peak_memory_bytes"))
        printf(", peak memory %.1f MiB", number(figures, "peak_memory_bytes") / (1 << 20));
    printf("\nhash %s at tick %lld\n", json_string_value(json_object_get(figures, "hash")), whole(figures, "tick"));
    if (json_is_true(json_object_get(figures, "at_rest")))
        printf("it is at rest from that tick on, and a tick at rest takes %s\n",
               duration(number(figures, "resting_tick_seconds")).text);
}

static void print_rates(const json_t *figures) {
    const long long ticks = whole(figures, "ticks");
    printf("\n%lld tick%s in %s; the slowest took %s\n", ticks, plural(ticks),
           duration(number(figures, "seconds")).text, duration(number(figures, "slowest_tick_seconds")).text);
    printf("%10s ticks a second\n", count(number(figures, "ticks_per_second")).text);
    printf("%10s cell-ticks a second\n", count(number(figures, "cell_ticks_per_second")).text);
    printf("%10s moves a second\n", count(number(figures, "moves_per_second")).text);
    printf("%9.1f%% serial%s, so 16 cores could be %.1f times as fast as one\n", 100 * number(figures, "serial_share"),
           whole(figures, "threads") > 1 ? " (an estimate; one thread measures it)" : "",
           number(figures, "speedup_on_16_cores"));
}

static void print_phases(const json_t *phases, double ticks) {
    const double all = total_seconds(phases);
    const char *name = NULL;
    const json_t *phase = NULL;
    printf("\n%9s%8s%10s  phase\n", "a tick", "share", "serial");
    json_object_foreach ((json_t *)phases, name, phase) {
        const double seconds = number(phase, "seconds");
        printf("%9s%7.1f%%%10s  %s\n", duration(seconds / ticks).text, percent(seconds, all),
               duration(number(phase, "serial_seconds") / ticks).text, name);
    }
}

static int dearest_first(const void *one, const void *other) {
    const rule_row *a = one, *b = other;
    const double gap = number(b->cost, "seconds") - number(a->cost, "seconds");
    return gap > 0 ? 1 : gap < 0 ? -1 : strcmp(a->name, b->name);
}

/* Names go last, since their width on a terminal cannot be told from their bytes. */
static void print_rules(const json_t *rules, double ticks) {
    HEX_ARRAY(rule_row) rows = {0};
    rule_row next = {0};
    json_object_foreach ((json_t *)rules, next.name, next.cost) *HEX_PUSH(rows) = next;
    if (!rows.count) return;
    qsort(rows.items, rows.count, sizeof *rows.items, dearest_first);
    const double all = total_seconds(rules);
    printf("\n%9s%8s%10s%12s%8s%8s  rule (time is summed over the threads)\n", "a tick", "share", "a call",
           "calls/tick", "write", "vector");
    for (const rule_row *row = rows.items; row < rows.items + rows.count; row++) {
        const double seconds = number(row->cost, "seconds"), calls = number(row->cost, "calls");
        printf("%9s%7.1f%%%10s%12s%7.1f%%%7.1f%%  %s\n", seconds > 0 ? duration(seconds / ticks).text : "-",
               percent(seconds, all), calls ? duration(seconds / calls).text : "-",
               calls ? count(calls / ticks).text : "0", percent(number(row->cost, "writes"), calls),
               percent(number(row->cost, "vector_calls"), calls), row->name);
    }
    free(rows.items);
}

void hex_print_timing(const json_t *figures) {
    const double ticks = number(figures, "ticks");
    print_world(figures);
    if (!ticks) return;
    print_rates(figures);
    print_phases(json_object_get(figures, "phases"), ticks);
    print_rules(json_object_get(figures, "rules"), ticks);
}
