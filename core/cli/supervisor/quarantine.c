/* A plugin that was caught in the act is turned off. Failing that, the likeliest is, until that proves to be no cure.
 */
#include "cli/supervisor/quarantine.h"

#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "base/file.h"

enum { LONGEST_STREAK = 10, LONG_LIFE_SECONDS = 60 };

/* Anyone can send SIGKILL, and it finds some rule running by chance. A crash may come long after its cause. */
typedef enum manner { KILLED, CRASHED, EXITED } manner;

static hex_suspect *end_of(const hex_blame *blame) {
    return blame->suspects.count ? blame->suspects.items + blame->suspects.count : blame->suspects.items;
}

void hex_blame_finish(hex_blame *blame) { free(blame->suspects.items); }

static hex_suspect *find(const hex_blame *blame, uint64_t stamp) {
    for (hex_suspect *it = blame->suspects.items; it != end_of(blame); it++)
        if (it->load.stamp == stamp) return it;
    return NULL;
}

static hex_suspect *enrol(hex_blame *blame, const hex_noted_load *load) {
    hex_suspect next = {.load = *load};
    next.load.path[sizeof next.load.path - 1] = '\0';
    struct stat status;
    if (load->late)
        next.since = (double)time(NULL) + 1;
    else if (stat(next.load.path, &status) == 0)
        next.since = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
    char *shipped = hex_path_join(blame->shipped_folder, hex_file_name_of(next.load.path));
    next.shipped = !load->late && hex_is_same_file(shipped, next.load.path);
    free(shipped);
    /* It takes the place of the file's earlier version, and so of any ban on that. */
    hex_suspect *place = NULL;
    for (hex_suspect *it = blame->suspects.items; it != end_of(blame); it++)
        if (strcmp(it->load.path, next.load.path) == 0) place = it;
    if (!place) place = HEX_PUSH(blame->suspects);
    *place = next;
    return place;
}

/* Returns whether code had come that no earlier daemon knew. */
static bool gather(hex_blame *blame, const hex_crash_record *record) {
    bool new_code = false;
    for (hex_suspect *it = blame->suspects.items; it != end_of(blame); it++)
        it->present = it->has_rules = it->running = it->faulted = false;
    for (int i = 0; i < HEX_MOST_NOTED && record->loads[i].stamp; i++) {
        hex_suspect *known = find(blame, record->loads[i].stamp);
        new_code |= !known && record->loads[i].late;
        (known ? known : enrol(blame, &record->loads[i]))->present = true;
    }
    for (const hex_noted_rule *rule = record->rules; rule < record->rules + HEX_MOST_NOTED && rule->stamp; rule++) {
        hex_suspect *suspect = find(blame, rule->stamp);
        if (!suspect) continue;
        suspect->has_rules = true;
        for (const hex_worker_note *note = record->notes; note < record->notes + HEX_MOST_NOTED; note++) {
            if (strncmp(note->rule.text, rule->name.text, sizeof rule->name.text) != 0) continue;
            suspect->running = true;
            suspect->faulted |= note->faulted != 0;
        }
    }
    return new_code;
}

static hex_suspect *caught_running(const hex_blame *blame, manner how) {
    hex_suspect *runner = NULL;
    int runners = 0;
    for (hex_suspect *it = blame->suspects.items; it != end_of(blame); it++) {
        if (it->faulted && how == CRASHED) return it;
        if (it->running) runner = it, runners++;
    }
    return how == EXITED && runners == 1 ? runner : NULL;
}

/* HEX_FREE if nothing is left to try. A shipped plugin does nothing outside its rules. */
static hex_measure next_measure(const hex_suspect *suspect) {
    const hex_measure last = suspect->shipped ? HEX_STOPPED : HEX_UNLOADED_WITH_OTHERS;
    const hex_measure next = HEX_MAX(suspect->tried + 1, suspect->has_rules ? HEX_STOPPED : HEX_UNLOADED);
    return next <= last ? next : HEX_FREE;
}

static bool is_likelier(const hex_suspect *a, const hex_suspect *b, manner how) {
    if (how != CRASHED && a->running != b->running) return a->running;
    if (a->shipped != b->shipped) return b->shipped;
    if (next_measure(a) != next_measure(b)) return next_measure(a) < next_measure(b);
    if (a->load.late != b->load.late) return a->load.late;
    if (a->running != b->running) return a->running;
    return a->since >= b->since;
}

/* A first death is enough only if something points at the suspect. A kill needs one more than that. */
static hex_suspect *guess(const hex_blame *blame, manner how) {
    hex_suspect *best = NULL;
    for (hex_suspect *it = blame->suspects.items; it != end_of(blame); it++)
        if ((it->present || it->tried) && next_measure(it) && (!best || is_likelier(it, best, how))) best = it;
    if (!best) return NULL;
    const bool pointed_at = best->load.late || (best->running && (how != CRASHED || !best->shipped));
    return (how == KILLED ? blame->streak - 1 : blame->crashes) + pointed_at >= 2 ? best : NULL;
}

static void ban(hex_suspect *suspect, hex_measure measure, const char *charge, const char *cause) {
    suspect->in_force = measure;
    suspect->tried = HEX_MAX(suspect->tried, measure);
    hex_error_set(&suspect->reason, "%s: %s (%s); it is %s until its file changes", suspect->load.path, charge, cause,
                  measure == HEX_STOPPED ? "off" : "not loaded");
    hex_make_printable(suspect->reason.text);
}

static hex_suspect *judge(hex_blame *blame, uint64_t loading, manner how, const char *cause) {
    if (how == KILLED && blame->streak < 2) return NULL;
    hex_suspect *loader = find(blame, loading), *culprit = loader ? loader : caught_running(blame, how);
    for (hex_suspect *it = blame->suspects.items; it != end_of(blame); it++) {
        if (it->proven || !it->in_force || it->in_force == HEX_UNLOADED_WITH_OTHERS) continue;
        if (culprit) it->tried = it->in_force - 1; /* this death says nothing of that guess */
        it->in_force = HEX_FREE;
    }
    if (culprit) {
        ban(culprit, loader ? HEX_UNLOADED : HEX_STOPPED,
            loader ? "it ended the daemon as it was loaded" : "its rule ended the daemon", cause);
        culprit->proven = true;
    } else if ((culprit = guess(blame, how))) {
        ban(culprit, next_measure(culprit),
            culprit->running ? "its rule was running when the daemon died"
                             : "it is the likeliest cause of the daemon's death",
            cause);
    }
    return culprit;
}

bool hex_blame_death(hex_blame *blame, const hex_crash_record *record, int status, double served, hex_error *verdict) {
    const manner how = WIFEXITED(status) ? EXITED : WTERMSIG(status) == SIGKILL ? KILLED : CRASHED;
    char *cause =
        how == EXITED ? hex_format("exit status %d", WEXITSTATUS(status)) : hex_copy_text(strsignal(WTERMSIG(status)));
    if (gather(blame, record) || served > LONG_LIFE_SECONDS) blame->streak = 0;
    blame->crashes += how != KILLED;
    const bool goes_on = ++blame->streak < LONGEST_STREAK;
    const hex_suspect *culprit = goes_on ? judge(blame, record->loading, how, cause) : NULL;
    if (!goes_on)
        hex_error_set(verdict,
                      "the daemon died %d times in a row (%s), whichever plugin was off; try `hexworld check` on "
                      "your plugins, or `hexworld serve` under gdb",
                      blame->streak, cause);
    else
        hex_error_set(verdict, "the daemon died (%s), and is started again%s%s", cause, culprit ? "; " : "",
                      culprit ? culprit->reason.text : "");
    free(cause);
    return goes_on;
}

bool hex_blame_relent(hex_blame *blame) {
    bool any = false;
    for (hex_suspect *it = blame->suspects.items; it != end_of(blame); it++) {
        if (it->proven || it->in_force < HEX_UNLOADED) continue;
        it->in_force = HEX_FREE;
        any = true;
    }
    return any;
}

void hex_blame_write_bans(const hex_blame *blame, hex_crash_record *record) {
    int count = 0;
    for (hex_suspect *it = blame->suspects.items; it != end_of(blame); it++)
        if (it->in_force && count < HEX_MOST_NOTED)
            record->bans[count++] = (hex_ban){it->load.stamp, it->in_force != HEX_STOPPED, it->reason};
}
