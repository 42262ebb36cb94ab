/* `hexworld play`: starts a daemon and a viewer, and ends both when either ends. */
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "wire/socket.h"

/* The child is ended when this process ends, however that happens. Returns -1 after an error. */
static pid_t start(const char *program, char *const *arguments, hex_error *error) {
    pid_t parent = getpid(), child = fork();
    if (child < 0) hex_error_set(error, "cannot start %s: %s", program, strerror(errno));
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() == parent) execv(program, arguments);
    fprintf(stderr, "hexworld: cannot start %s: %s\n", program, strerror(errno));
    _exit(HEX_EXIT_FAILED);
}

static pid_t start_daemon(const hex_command_line *line, char *socket_path, hex_error *error) {
    char **arguments = hex_new(2 * line->scene.overrides.count + 8, sizeof *arguments), **next = arguments;
    *next++ = "hexworld", *next++ = "serve", *next++ = "--socket", *next++ = socket_path;
    if (line->paused) *next++ = "--paused";
    for (size_t i = 0; i < line->scene.overrides.count; i++)
        *next++ = "--set", *next++ = line->scene.overrides.items[i];
    *next++ = "--", *next = line->found_scene;
    pid_t daemon = start(line->places.program, arguments, error);
    free(arguments);
    return daemon;
}

static bool is_listening(const char *socket_path) {
    hex_error unused;
    int file = hex_socket_connect(socket_path, &unused);
    return file >= 0 && close(file) == 0;
}

/* A child that fails prints its own error. One that is killed cannot. */
static int status_of(const char *name, int status, hex_error *error) {
    bool killed = WIFSIGNALED(status) && WTERMSIG(status) != SIGTERM && WTERMSIG(status) != SIGINT;
    if (killed) hex_error_set(error, "the %s died (%s)", name, strsignal(WTERMSIG(status)));
    return killed || (WIFEXITED(status) && WEXITSTATUS(status) != 0) ? HEX_EXIT_FAILED : HEX_EXIT_OK;
}

static int supervise(pid_t daemon, char *viewer_program, char *socket_path, hex_error *error) {
    int status = 0;
    while (!is_listening(socket_path)) {
        if (waitpid(daemon, &status, WNOHANG) == daemon) return status_of("daemon", status, error);
        usleep(5000);
    }
    pid_t viewer = start(viewer_program, (char *[]){"hexworld-view", "--socket", socket_path, NULL}, error), ended = 0;
    while (viewer > 0 && ended != viewer && ended != daemon) ended = wait(&status);
    pid_t other = ended == daemon ? viewer : daemon;
    kill(other, SIGTERM);
    waitpid(other, NULL, 0);
    return viewer < 0 ? HEX_EXIT_FAILED : status_of(ended == daemon ? "daemon" : "viewer", status, error);
}

static bool has_display(void) {
    static const char *const variables[] = {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"};
    for (size_t i = 0; i < HEX_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && value[0]) return true;
    }
    return false;
}

static bool check_ready(const char *config, const char *viewer, const char *socket_path, hex_error *error) {
    if (access(config, R_OK) != 0) return hex_fail(error, "%s: %s", config, strerror(errno));
    if (!has_display())
        return hex_fail(error, "there is no display to open a window on; set DISPLAY, or use `hexworld run`");
    if (access(viewer, X_OK) != 0) return hex_fail(error, "%s: %s; was the viewer built?", viewer, strerror(errno));
    return !is_listening(socket_path) ||
           hex_fail(error, "%s: another daemon is listening there; end it, or give another --socket", socket_path);
}

static int play(const hex_command_line *line, hex_error *error) {
    char *viewer = line->places.viewer, *socket_path = hex_socket_path(line->socket, error);
    pid_t daemon = socket_path && check_ready(line->scene.path, viewer, socket_path, error)
                       ? start_daemon(line, socket_path, error)
                       : -1;
    int status = daemon < 0 ? HEX_EXIT_FAILED : supervise(daemon, viewer, socket_path, error);
    free(socket_path);
    return status;
}

const hex_command hex_play_command = {
    .name = "play",
    .summary = "start a daemon and a viewer",
    .help = "Usage: hexworld play [CONFIG] [OPTION]...\n"
            "Starts a daemon and a viewer, and ends both when the window closes. The default\n"
            "config is the island.\n" HEX_SCENE_HELP "\n" HEX_SOCKET_HELP
            "  --paused                 start paused\n" HEX_SET_HELP,
    .options = "Sps",
    .most_words = 1,
    .words = "at most one config file",
    .takes_scene = true,
    .run = play};
