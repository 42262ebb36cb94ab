/* Starts the two children of `play`, waits for them and for signals, and decides what follows each end. */
#include "cli/supervisor/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "cli/supervisor/quarantine.h"
#include "cli/supervisor/signals.h"

/* In seconds: between looks at a daemon that is starting; between starts that fail; and for which one that is told to
 * end is left alone, even if the user insists. */
static const double POLL_SECONDS = 0.005, RETRY_SECONDS = 1, GRACE_SECONDS = 3;

typedef struct supervisor {
    const hex_command_line *line;
    char *socket_path;
    hex_game game;
    hex_game former; /* to go back to, until the daemon of a new game is serving */
    hex_crash_record *record;
    int record_file;
    hex_quarantine quarantine;
    pid_t daemon, viewer; /* 0 while there is none */
    bool paused;
    double serving_since, ending_since; /* 0 until then */
    double start_at;                    /* of the next daemon */
    hex_error news;                     /* for that to show */
    hex_error start_error;              /* why the last one could not start, or empty */
    int status;
    hex_error *error;
} supervisor;

static void end_all(supervisor *self, int status) {
    if (status != HEX_EXIT_OK) self->status = status;
    if (self->ending_since > 0) return;
    self->ending_since = hex_seconds();
    if (self->daemon) kill(self->daemon, SIGTERM);
    if (self->viewer) kill(self->viewer, SIGTERM);
}

typedef struct launch {
    const supervisor *self;
    const char *program;
    char *const *arguments;
    bool shares_record;
} launch;

static _Noreturn void exec_program(void *context) {
    const launch *job = context;
    const supervisor *self = job->self;
    char number[16];
    snprintf(number, sizeof number, "%d",
             job->shares_record ? fcntl(self->record_file, F_DUPFD, STDERR_FILENO + 1) : -1);
    if (job->shares_record) setenv(HEX_CRASH_RECORD_VARIABLE, number, 1);
    execv(job->program, job->arguments);
    if (job->shares_record) {
        hex_error_set(&self->record->failure, "cannot start %s: %s", job->program, strerror(errno));
        self->record->finished = true;
    } else {
        fprintf(stderr, "hexworld: cannot start %s: %s\n", job->program, strerror(errno));
    }
    _exit(HEX_EXIT_FAILED);
}

/* By way of a function, since only such a child is ended when this process dies. Returns 0 after an error. */
static pid_t start(supervisor *self, const char *program, char *const *arguments, bool shares_record) {
    launch job = {self, program, arguments, shares_record};
    hex_child child;
    const int failure =
        hex_child_start(&child, &(hex_child_options){.function = exec_program, .context = &job, .joins_job = true});
    if (!failure) return child.id;
    hex_error_set(self->error, "cannot start %s: %s", program, strerror(failure));
    end_all(self, HEX_EXIT_FAILED);
    return 0;
}

static void start_daemon(supervisor *self) {
    const hex_command_line *line = self->line;
    char **arguments = hex_new(2 * line->scene.overrides.count + 11, sizeof *arguments), **next = arguments;
    *next++ = "hexworld", *next++ = "serve", *next++ = "--socket", *next++ = self->socket_path;
    if (self->paused) *next++ = "--paused";
    if (self->game.trusts) *next++ = "--trust";
    if (self->game.world) *next++ = "--world", *next++ = self->game.world;
    for (size_t i = 0; self->game.takes_overrides && i < line->scene.overrides.count; i++)
        *next++ = "--set", *next++ = line->scene.overrides.items[i];
    *next++ = "--", *next = self->game.scene;
    memset(self->record, 0, sizeof *self->record);
    self->record->paused = self->paused;
    self->record->news = self->news;
    hex_quarantine_write_bans(&self->quarantine, self->record);
    self->daemon = start(self, line->install_paths.program, arguments, true);
    free(arguments);
}

static void start_viewer(supervisor *self) {
    self->serving_since = hex_seconds();
    self->start_error.text[0] = '\0';
    hex_game_finish(&self->former);
    if (self->viewer) return;
    char *const arguments[] = {"hexworld-view", "--socket", self->socket_path, NULL};
    self->viewer = start(self, self->line->install_paths.viewer, arguments, false);
}

static bool was_told_to_end(int status) {
    return WIFSIGNALED(status) &&
           (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGHUP);
}

/* A child that fails has said why. One that is killed cannot. */
static void end_with(supervisor *self, const char *name, int status) {
    const bool killed = WIFSIGNALED(status) && !was_told_to_end(status);
    if (killed) hex_error_set(self->error, "the %s died (%s)", name, strsignal(WTERMSIG(status)));
    end_all(self, killed || (WIFEXITED(status) && WEXITSTATUS(status) != 0) ? HEX_EXIT_FAILED : HEX_EXIT_OK);
}

static void after_death(supervisor *self, int status) {
    const double served = self->serving_since > 0 ? hex_seconds() - self->serving_since : 0;
    hex_error verdict;
    if (!hex_quarantine_after_death(&self->quarantine, self->record, status, served, &verdict)) {
        *self->error = verdict;
        end_all(self, HEX_EXIT_FAILED);
        return;
    }
    hex_error_set(&self->news, "%s%s", verdict.text,
                  self->game.world ? "" : "; the world was not kept, so it begins anew");
    fprintf(stderr, "hexworld: %s\n", self->news.text);
    self->paused = self->record->paused;
}

/* The files may have been broken for a while, since a running daemon goes on with the last good ones. */
static void retry_later(supervisor *self, const hex_error *failure) {
    if (strcmp(failure->text, self->start_error.text) != 0)
        fprintf(stderr, "hexworld: %s; the world goes on once that is mended\n", failure->text);
    self->start_error = *failure;
    self->start_at = hex_seconds() + RETRY_SECONDS;
}

static void change_game(supervisor *self) {
    hex_error path = self->record->next_scene, notice = {""};
    path.text[sizeof path.text - 1] = '\0';
    hex_game next = {0};
    bool found = true;
    if (path.text[0]) {
        found = hex_game_of_choice(&next, self->line, path.text, self->game.world, &notice);
    } else {
        next = hex_game_copy(&self->game);
        next.trusts = true;
    }
    self->news = notice;
    self->paused = self->record->paused;
    hex_game_finish(found ? &self->former : &next);
    if (!found) return;
    self->former = self->game;
    self->game = next;
}

static void go_back(supervisor *self, const hex_error *failure) {
    fprintf(stderr, "hexworld: %s\n", failure->text);
    self->news = *failure;
    hex_game_finish(&self->game);
    self->game = self->former;
    self->former = (hex_game){0};
}

static void after_daemon(supervisor *self, int status) {
    const hex_crash_record *record = self->record;
    hex_error failure = record->failure;
    failure.text[sizeof failure.text - 1] = '\0';
    const bool finished = record->finished == 1, is_wanted = self->ending_since == 0 && record->quitting != 1;
    const bool refused = finished && failure.text[0] && !record->serving;
    self->daemon = 0;
    const bool moves_on = record->next_scene.text[0] || record->wants_trust == 1;
    if (self->ending_since == 0 && finished && !failure.text[0] && record->quitting == 1 && moves_on) {
        change_game(self);
    } else if (is_wanted && refused && self->former.scene) {
        go_back(self, &failure);
    } else if (is_wanted && !finished && !was_told_to_end(status)) {
        after_death(self, status);
    } else if (is_wanted && refused && hex_quarantine_lift_unproven(&self->quarantine)) {
        self->news.text[0] = '\0';
    } else if (is_wanted && refused && self->viewer) {
        retry_later(self, &failure);
    } else {
        if (finished && failure.text[0]) *self->error = failure, self->status = HEX_EXIT_FAILED;
        end_with(self, "daemon", status);
    }
    self->serving_since = 0;
}

static void take_signal(supervisor *self, int number) {
    if (number == SIGINT && self->daemon && self->ending_since > 0 &&
        hex_seconds() > self->ending_since + GRACE_SECONDS)
        kill(self->daemon, SIGKILL);
    if (number && number != SIGCHLD) end_all(self, HEX_EXIT_OK);
    int status = 0;
    if (self->viewer && waitpid(self->viewer, &status, WNOHANG) > 0) {
        self->viewer = 0;
        end_with(self, "viewer", status);
    }
    if (self->daemon && waitpid(self->daemon, &status, WNOHANG) > 0) after_daemon(self, status);
}

static void watch(supervisor *self) {
    while (self->ending_since == 0 || self->daemon || self->viewer) {
        const bool is_wanted = self->ending_since == 0;
        if (is_wanted && !self->daemon && hex_seconds() >= self->start_at) start_daemon(self);
        if (is_wanted && self->daemon && self->serving_since == 0 && self->record->serving) start_viewer(self);
        if (self->ending_since > 0 && !self->daemon && !self->viewer) break;
        const bool is_starting = is_wanted && self->serving_since == 0;
        take_signal(self, hex_await_signal(!is_starting ? -1 : self->daemon ? POLL_SECONDS : RETRY_SECONDS));
    }
}

int hex_supervise(const hex_command_line *line, char *socket_path, const hex_game *game, const hex_error *notice,
                  hex_error *error) {
    supervisor self = {.line = line,
                       .socket_path = socket_path,
                       .game = hex_game_copy(game),
                       .quarantine.shipped_folder = line->install_paths.plugins,
                       .paused = line->paused,
                       .news = *notice,
                       .error = error};
    self.record = hex_crash_record_create(&self.record_file, error);
    signal(SIGPIPE, SIG_IGN);
    /* They stay held, so that a second Ctrl-C cannot hide how the last save went. */
    hex_hold_signals();
    if (self.record) watch(&self);
    if (self.start_error.text[0] && !error->text[0]) *error = self.start_error;
    hex_crash_record_destroy(self.record, self.record_file);
    hex_game_finish(&self.game);
    hex_game_finish(&self.former);
    hex_quarantine_finish(&self.quarantine);
    return error->text[0] ? HEX_EXIT_FAILED : self.status;
}
