/* `hexworld serve`: the daemon, in the foreground. */
#include "base/crash_record.h"
#include "cli/command.h"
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

const hex_command hex_serve_command = {
    .name = "serve",
    .summary = "run the daemon, in the foreground",
    .help = "Usage: hexworld serve CONFIG [OPTION]...\n"
            "Ticks a world and serves it to viewers and scripts. Changes to the config and to its\n"
            "plugins take effect as it runs, and a plugin's source is built at each save. Ctrl-C or\n"
            "`hexworld ctl quit` ends it.\n" HEX_SCENE_HELP "\n" HEX_SOCKET_HELP
            "  --paused                 start paused\n" HEX_WORLD_HELP HEX_SET_HELP,
    .options = "SpsF",
    .fewest_operands = 1,
    .most_operands = 1,
    .operands = "one config file",
    .takes_scene = true,
    .run = serve};
