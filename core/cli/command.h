/* What a command of `hexworld` is, and what every command is given. Each one is a file in commands/. */
#ifndef HEX_CLI_COMMAND_H
#define HEX_CLI_COMMAND_H

#include "base/arguments.h"
#include "base/install_paths.h"
#include "scene/scene.h"

/* A command with options of its own stores them in a struct whose first member is this. */
typedef struct hex_command_line {
    hex_scene_options scene; /* its path is the first operand, or for a command that takes a scene, that scene */
    char **operands;         /* what is left after the options */
    char **flags;            /* what follows "--", for a command that takes flags */
    int operand_count, flag_count;
    hex_install_paths install_paths;
    char *found_scene;               /* owned */
    struct hex_stored_scene *stored; /* owned; the scene in the operand, if that is a world's file; or null */
    /* The values of the options in shared_options.h. */
    const char *socket, *world, *cells;
    bool json, paused, trusts;
} hex_command_line;

typedef struct hex_command {
    hex_syntax syntax; /* first, since the program lists its commands by it */
    /* The command's own struct, as it is before any option, and its size; or null. */
    const void *defaults;
    size_t defaults_size;
    int fewest_operands, most_operands;
    const char *expected; /* what they are, for an error */
    bool takes_scene;     /* its operand is a config, or the name of a shipped one; default: the island */
    bool takes_world;     /* or a world's file, whose own config is then used */
    bool takes_flags;
    /* Returns the exit status. Unless that is 0, `error` is printed, if it is set. */
    int (*run)(const hex_command_line *line, hex_error *error);
    /* Frees what the command's own options have allocated, whether it ran or not. May be null. */
    void (*finish)(hex_command_line *line);
} hex_command;

extern const hex_command hex_run_command, hex_serve_command, hex_play_command, hex_ctl_command, hex_check_command,
    hex_new_command, hex_build_command, hex_rules_command, hex_replay_command, hex_export_command, hex_bench_command,
    hex_worlds_command, hex_pack_command, hex_unpack_command;

#endif
