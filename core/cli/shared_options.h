/* The rows that several commands have in their tables of options. Their values go into hex_command_line. */
#ifndef HEX_CLI_SHARED_OPTIONS_H
#define HEX_CLI_SHARED_OPTIONS_H

#include "cli/command.h"

#define HEX_MOST_TICKS_ARGUMENT ((int64_t)1 << 53) /* as far as every reader of JSON counts exactly */

#define HEX_SCENE_HELP                                                                                            \
    "\nCONFIG is a file, or the name of a shipped scene such as volcano. An elevation file or a .vox opens as a " \
    "world."
#define HEX_STORED_HELP " A .hexworld file opens with the config that is in it, and is left as it is."
#define HEX_SCENE_PATTERNS "*.ini *.png *.tif *.tiff *.asc *.hgt *.r16 *.vox"
#define HEX_SOURCE_PATTERNS "*.[cC] *.cc *.cpp *.cxx *.c++"

bool hex_parse_set_option(void *values, const char *text, hex_error *error);
bool hex_parse_world_option(void *values, const char *text, hex_error *error);

/* clang-format off */
#define HEX_SET_OPTION_AS(value, help) {"set", value, help, .parse = hex_parse_set_option}
#define HEX_SET_OPTION \
    HEX_SET_OPTION_AS("SECTION.KEY=VALUE", "override the config, as in rule.water.enabled=false; repeatable")

#define HEX_WORLD_OPTION_AS(help) \
    {"world", "FILE", help, .parse = hex_parse_world_option, .completion.files = HEX_ANY_FILE}
#define HEX_WORLD_OPTION HEX_WORLD_OPTION_AS("go on from this saved world if it exists, and save to it")

#define HEX_SOCKET_OPTION \
    {"socket", "PATH", \
     "the daemon's socket; default: hexworld.sock in $XDG_RUNTIME_DIR, or else in /tmp/hexworld-UID", \
     HEX_STORE_IN(hex_command_line, socket), .completion.files = HEX_ANY_FILE}

#define HEX_CELLS_OPTION \
    {"cells", "FILE", "write every cell but pure air as CSV", HEX_STORE_IN(hex_command_line, cells), \
     .completion.files = HEX_ANY_FILE}

#define HEX_TRUST_OPTION \
    {"trust", NULL, "build and run the code that came in a .hexworld file", HEX_STORE_IN(hex_command_line, trusts)}

#define HEX_PAUSED_OPTION {"paused", NULL, "start paused", HEX_STORE_IN(hex_command_line, paused)}
#define HEX_JSON_OPTION(help) {"json", NULL, help, HEX_STORE_IN(hex_command_line, json)}
/* clang-format on */

#endif
