/* `hexworld serve`: the daemon, in the foreground. */
#include "base/crash_record.h"
#include "cli/shared_options.h"
#include "daemon/daemon.h"
#include "wire/socket.h"

static int serve(const hex_command_line *line, hex_error *error) {
    hex_crash_record_join();
    char *socket_path = hex_socket_path(line->socket, error);
    hex_daemon_options options = {
        .scene = line->scene, .socket_path = socket_path, .world = line->world, .paused = line->paused};
    bool done = socket_path && hex_serve(&options, error);
    free(socket_path);
    if (hex_own_crash_record) {
        if (!done) hex_own_crash_record->failure = *error;
        hex_own_crash_record->finished = true;
        error->text[0] = '\0';
    }
    return done ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

static const hex_option option_table[] = {
    HEX_SOCKET_OPTION, HEX_PAUSED_OPTION, HEX_WORLD_OPTION, HEX_SET_OPTION, HEX_TRUST_OPTION, {0},
};

const hex_command hex_serve_command = {
    .syntax = {.name = "serve",
               .summary = "run the daemon, in the foreground",
               .usage = "CONFIG [OPTION]...",
               .description = "Ticks a world and serves it to viewers and scripts. Changes to the config and to its "
                              "plugins take effect as it runs, and a plugin's source is built at each save. Ctrl-C or "
                              "`hexworld ctl quit` ends it." HEX_SCENE_HELP HEX_STORED_HELP,
               .options = option_table,
               .operands.files = HEX_SCENE_PATTERNS " *.hexworld"},
    .fewest_operands = 1,
    .most_operands = 1,
    .expected = "one config file",
    .takes_scene = true,
    .takes_world = true,
    .run = serve,
};
