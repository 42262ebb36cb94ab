/* Turns off the plugin that the crash record names, or else the likeliest one, until the daemon dies without it too. */
#include "cli/supervisor/quarantine.h"

#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "base/file.h"

enum { LONGEST_STREAK = 10, LONG_LIFE_SECONDS = 60 };

/* Anyone can send SIGKILL, and it finds some rule running by chance. A crash may come long after its cause. */
typedef enum exit_kind { KILLED, CRASHED, EXITED } exit_kind;

static hex_suspect *end_of(const hex_quarantine *quarantine) {
    return quarantine->suspects.count ? quarantine->suspects.items + quarantine->suspects.count
                                      : quarantine->suspects.items;
}

void hex_quarantine_finish(hex_quarantine *quarantine) { free(quarantine->suspects.items); }

static hex_suspect *find(const hex_quarantine *quarantine, uint64_t stamp) {
    for (hex_suspect *it = quarantine->suspects.items; it != end_of(quarantine); it++)
        if (it->load.stamp == stamp) return it;
    return NULL;
}

static hex_suspect *add_suspect(hex_quarantine *quarantine, const hex_noted_load *load) {
    hex_suspect next = {.load = *load};
    next.load.path[sizeof next.load.path - 1] = '\0';
    struct stat status;
    if (load->late)
        next.since = (double)time(NULL) + 1;
    else if (stat(next.load.path, &status) == 0)
        next.since = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
    char *shipped = hex_path_join(quarantine->shipped_folder, hex_file_name_of(next.load.path));
    next.shipped = !load->late && hex_is_same_file(shipped, next.load.path);
    free(shipped);
    /* It takes the place of the file's earlier version, and so of any ban on that. */
    hex_suspect *place = NULL;
    for (hex_suspect *it = quarantine->suspects.items; it != end_of(quarantine); it++)
        if (strcmp(it->load.path, next.load.path) == 0) place = it;
    if (!place) place = HEX_PUSH(quarantine->suspects);
    *place = next;
    return place;
}

/* Returns whether code had come that no earlier daemon knew. */
static bool gather(hex_quarantine *quarantine, const hex_crash_record *record) {
    bool new_code = false;
    for (hex_suspect *it = quarantine->suspects.items; it != end_of(quarantine); it++)
        it->present = it->has_rules = it->running = it->faulted = false;
    for (int i = 0; i < HEX_MOST_NOTED && record->loads[i].stamp; i++) {
        hex_suspect *known = find(quarantine, record->loads[i].stamp);
        new_code |= !known && record->loads[i].late;
        (known ? known : add_suspect(quarantine, &record->loads[i]))->present = true;
    }
    for (const hex_noted_rule *rule = record->rules; rule < record->rules + HEX_MOST_NOTED && rule->stamp; rule++) {
        hex_suspect *suspect = find(quarantine, rule->stamp);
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

static hex_suspect *caught_running(const hex_quarantine *quarantine, exit_kind how) {
    hex_suspect *runner = NULL;
    int runners = 0;
    for (hex_suspect *it = quarantine->suspects.items; it != end_of(quarantine); it++) {
        if (it->faulted && how == CRASHED) return it;
        if (it->running) runner = it, runners++;
    }
    return how == EXITED && runners == 1 ? runner : NULL;
}

/* HEX_NOT_QUARANTINED if nothing is left to try. A shipped plugin does nothing outside its rules. */
static hex_quarantine_level next_level(const hex_suspect *suspect) {
    const hex_quarantine_level last = suspect->shipped ? HEX_RULES_OFF : HEX_UNLOADED_WITH_OTHERS;
    const hex_quarantine_level next = HEX_MAX(suspect->tried + 1, suspect->has_rules ? HEX_RULES_OFF : HEX_UNLOADED);
    return next <= last ? next : HEX_NOT_QUARANTINED;
}

static bool is_likelier(const hex_suspect *a, const hex_suspect *b, exit_kind how) {
    if (how != CRASHED && a->running != b->running) return a->running;
    if (a->shipped != b->shipped) return b->shipped;
    if (next_level(a) != next_level(b)) return next_level(a) < next_level(b);
    if (a->load.late != b->load.late) return a->load.late;
    if (a->running != b->running) return a->running;
    return a->since >= b->since;
}

/* A first death is enough only if something points at the suspect. A kill needs one more than that. */
static hex_suspect *guess(const hex_quarantine *quarantine, exit_kind how) {
    hex_suspect *best = NULL;
    for (hex_suspect *it = quarantine->suspects.items; it != end_of(quarantine); it++)
        if ((it->present || it->tried) && next_level(it) && (!best || is_likelier(it, best, how))) best = it;
    if (!best) return NULL;
    const bool pointed_at = best->load.late || (best->running && (how != CRASHED || !best->shipped));
    return (how == KILLED ? quarantine->streak - 1 : quarantine->crashes) + pointed_at >= 2 ? best : NULL;
}

static void ban(hex_suspect *suspect, hex_quarantine_level level, const char *evidence, const char *cause) {
    suspect->in_force = level;
    suspect->tried = HEX_MAX(suspect->tried, level);
    hex_error_set(&suspect->reason, "%s: %s (%s); it is %s until its file changes", suspect->load.path, evidence, cause,
                  level == HEX_RULES_OFF ? "off" : "not loaded");
    hex_make_printable(suspect->reason.text);
}

static hex_suspect *judge(hex_quarantine *quarantine, uint64_t loading, exit_kind how, const char *cause) {
    if (how == KILLED && quarantine->streak < 2) return NULL;
    hex_suspect *loader = find(quarantine, loading), *culprit = loader ? loader : caught_running(quarantine, how);
    for (hex_suspect *it = quarantine->suspects.items; it != end_of(quarantine); it++) {
        if (it->proven || !it->in_force || it->in_force == HEX_UNLOADED_WITH_OTHERS) continue;
        if (culprit) it->tried = it->in_force - 1; /* this death says nothing of that guess */
        it->in_force = HEX_NOT_QUARANTINED;
    }
    if (culprit) {
        ban(culprit, loader ? HEX_UNLOADED : HEX_RULES_OFF,
            loader ? "it ended the daemon as it was loaded" : "its rule ended the daemon", cause);
        culprit->proven = true;
    } else if ((culprit = guess(quarantine, how))) {
        ban(culprit, next_level(culprit),
            culprit->running ? "its rule was running when the daemon died"
                             : "it is the likeliest cause of the daemon's death",
            cause);
    }
    return culprit;
}

bool hex_quarantine_after_death(hex_quarantine *quarantine, const hex_crash_record *record, int status, double served,
                                hex_error *verdict) {
    const exit_kind how = WIFEXITED(status) ? EXITED : WTERMSIG(status) == SIGKILL ? KILLED : CRASHED;
    char *cause =
        how == EXITED ? hex_format("exit status %d", WEXITSTATUS(status)) : hex_copy_text(strsignal(WTERMSIG(status)));
    if (gather(quarantine, record) || served > LONG_LIFE_SECONDS) quarantine->streak = 0;
    quarantine->crashes += how != KILLED;
    const bool goes_on = ++quarantine->streak < LONGEST_STREAK;
    const hex_suspect *culprit = goes_on ? judge(quarantine, record->loading, how, cause) : NULL;
    if (!goes_on)
        hex_error_set(verdict,
                      "the daemon died %d times in a row (%s), whichever plugin was off; try `hexworld check` on "
                      "your plugins, or `hexworld serve` under gdb",
                      quarantine->streak, cause);
    else
        hex_error_set(verdict, "the daemon died (%s), and is started again%s%s", cause, culprit ? "; " : "",
                      culprit ? culprit->reason.text : "");
    free(cause);
    return goes_on;
}

bool hex_quarantine_lift_unproven(hex_quarantine *quarantine) {
    bool any = false;
    for (hex_suspect *it = quarantine->suspects.items; it != end_of(quarantine); it++) {
        if (it->proven || it->in_force < HEX_UNLOADED) continue;
        it->in_force = HEX_NOT_QUARANTINED;
        any = true;
    }
    return any;
}

void hex_quarantine_write_bans(const hex_quarantine *quarantine, hex_crash_record *record) {
    int count = 0;
    for (hex_suspect *it = quarantine->suspects.items; it != end_of(quarantine); it++)
        if (it->in_force && count < HEX_MOST_NOTED)
            record->bans[count++] = (hex_ban){it->load.stamp, it->in_force != HEX_RULES_OFF, it->reason};
}
