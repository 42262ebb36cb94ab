/* Reads the viewer's command line. */
#include "app/options.h"

#include "base/parse.h"
#include "mesh/mesher.h"

static bool parse_size(void *values, const char *text, hex_error *error) {
    hex_view_options *options = values;
    enum { LONGEST_SIDE = 8192 };
    char *width = hex_copy_text(text), *height = strpbrk(width, "xX");
    if (height) *height++ = '\0';
    bool sound = height ? hex_parse_int32(width, 16, LONGEST_SIDE, &options->width, error) &&
                              hex_parse_int32(height, 16, LONGEST_SIDE, &options->height, error)
                        : hex_fail(error, "write it as WIDTHxHEIGHT, such as 1280x720");
    free(width);
    options->has_size = true;
    return sound;
}

static bool parse_camera(void *values, const char *text, hex_error *error) {
    hex_view_options *options = values;
    int32_t n[6];
    if (!hex_parse_integers(text, 6, "x y z yaw pitch distance", n, error)) return false;
    if (abs(n[4]) > 90 || n[5] < 1) return hex_fail(error, "the pitch is from -90 to 90, and the distance 1 or more");
    options->has_camera = true;
    options->camera =
        (hex_camera){.target = {(float)n[0] + (float)(n[2] & 1) / 2, (float)n[1] + 0.5F, (float)n[2] * HEX_ROW_SPACING},
                     .yaw = glm_rad((float)n[3]),
                     .pitch = glm_rad((float)n[4]),
                     .distance = (float)n[5]};
    return true;
}

static bool parse_glaze(void *values, const char *text, hex_error *error) {
    hex_view_options *options = values;
    int32_t fraction = 0;
    if (!hex_parse_decimal(text, 0, 3600 * HEX_ONE, &fraction, error)) return false;
    options->glaze = (double)fraction / HEX_ONE;
    return true;
}

static bool parse_mode(void *values, const char *text, hex_error *error) {
    hex_view_options *options = values;
    return hex_parse_mode(text, &options->settings.mode, error);
}

static bool parse_cut(void *values, const char *text, hex_error *error) {
    hex_view_options *options = values;
    return hex_parse_cut(text, &options->settings.cut, error);
}

static bool parse_scale(void *values, const char *text, hex_error *error) {
    hex_view_options *options = values;
    return hex_parse_decimal(text, HEX_ONE / 2, 4 * HEX_ONE, &options->scale, error);
}

static bool show_interface(void *values, const char *text, hex_error *error) {
    hex_view_options *options = values;
    (void)text, (void)error;
    options->interface = HEX_SHOWN_INTERFACE;
    return true;
}

static bool hide_interface(void *values, const char *text, hex_error *error) {
    hex_view_options *options = values;
    (void)text, (void)error;
    options->interface = HEX_HIDDEN_INTERFACE;
    return true;
}

static const hex_option option_table[] = {
    {"socket", "PATH", "the daemon's socket; default: as for `hexworld serve`", HEX_STORE_IN(hex_view_options, socket),
     .completion.files = HEX_ANY_FILE},
    {"screenshot", "FILE.png", "save the first complete frame, and exit", HEX_STORE_IN(hex_view_options, screenshot),
     .completion.files = HEX_ANY_FILE},
    {"size", "WIDTHxHEIGHT", "of the window; default: 1280x720", .parse = parse_size},
    {"camera", "\"X Y Z YAW PITCH DISTANCE\"", "the cell to look at, from where in degrees, and from how far in cells",
     .parse = parse_camera},
    {"distance", "CELLS", "keep and draw only what is this near to the cell looked at; default: 384",
     HEX_STORE_IN(hex_view_options, distance), .min = HEX_LEAST_DISTANCE, .max = HEX_MOST_DISTANCE},
    {"mode", "NAME", "natural, stress, heat, impurity, motion, pressure, wind, state, light, chunks or rate",
     .parse = parse_mode, .completion.choices = hex_mode_names},
    {"cut", "\"AXIS N\"", "show the cells up to N along x, y or z; with -x, -y or -z, those from N on",
     .parse = parse_cut},
    {"interface", NULL, "include the interface in a screenshot or a recording", .parse = show_interface},
    {"no-interface", NULL, "start with it hidden", .parse = hide_interface},
    {"scale", "FACTOR", "its size, from 0.5 to 4; default: the display's", .parse = parse_scale},
    {"record", "FOLDER", "save each new frame there, as a numbered PNG", HEX_STORE_IN(hex_view_options, record),
     .completion.files = HEX_ONLY_FOLDERS},
    {"frames", "N", "record this many with no window, and exit", HEX_STORE_IN(hex_view_options, frames), .min = 1,
     .max = 100000},
    {"orbit", "DEGREES", "turn this far over those frames", HEX_STORE_IN(hex_view_options, orbit), .min = -36000,
     .max = 36000},
    {"ticks", "N", "pause the world, and step it this far for each of those frames",
     HEX_STORE_IN(hex_view_options, ticks), .min = 0, .max = 100000},
    {"fps", "N", "how many of them make a second of the glaze's time; default: 30", HEX_STORE_IN(hex_view_options, fps),
     .min = 1, .max = 1000},
    {"glaze", "SECONDS",
     "let the glaze run this long before the first frame; default: 0, but with --screenshot until it is still, or 120",
     .parse = parse_glaze},
    {"gles", NULL, "use OpenGL ES 3.0 even where there is OpenGL 3.3", HEX_STORE_IN(hex_view_options, gles)},
    {"samples", "N", "samples for each pixel, which smooth edges; default: 4, or 1 in a window with no GPU",
     HEX_STORE_IN(hex_view_options, samples), .min = 1, .max = 16},
    {"wait", "SECONDS",
     "fail if no daemon answers in this time; default: 5 with --screenshot or --frames, else for ever",
     HEX_STORE_IN(hex_view_options, wait), .min = 1, .max = 1000000},
    {"bench", "FRAMES", "orbit twice, in this many frames each; print the time of a frame and of its passes, and exit",
     HEX_STORE_IN(hex_view_options, bench), .min = 1, .max = 1000000},
    {"log-meshes", NULL, "print the numbers of the chunks that are meshed or dropped, for each batch",
     HEX_STORE_IN(hex_view_options, log_meshes)},
    {0},
};

const hex_syntax hex_view_syntax = {
    .name = "hexworld-view",
    .usage = "[OPTION]...",
    .description = "Shows the world of a hexworld daemon. It waits for one, and reconnects when it comes back.",
    .options = option_table,
    .epilogue = "Drag to orbit, drag with the right button to look around, drag with the middle one or with Shift to "
                "pan, and scroll to zoom. W, A, S and D fly, Q and E sink and rise, and Shift is faster. Home shows "
                "the whole world again, H lists all the controls, and Escape closes the window.",
};

bool hex_view_options_init(hex_view_options *options, int count, char **arguments, hex_error *error) {
    *options = (hex_view_options){
        .width = 1280, .height = 720, .distance = HEX_USUAL_DISTANCE, .wait = -1, .ticks = -1, .glaze = -1};
    int operand = 0;
    const hex_options_result result = hex_parse_options(option_table, count, arguments, options, &operand, error);
    options->help = result == HEX_HELP_WANTED;
    if (result != HEX_OPTIONS_READ) return options->help;
    if (options->record && options->screenshot) return hex_fail(error, "give --record or --screenshot, not both");
    if (options->frames && !options->record) return hex_fail(error, "--frames needs --record FOLDER");
    if (!options->frames && (options->orbit || options->ticks >= 0 || options->fps))
        return hex_fail(error, "--orbit, --ticks and --fps need --record FOLDER and --frames N");
    if (options->glaze < 0) options->glaze = options->screenshot ? 120 : 0;
    if (!options->fps) options->fps = 30;
    if (hex_is_scripted(options) && options->wait < 0) options->wait = 5;
    return operand == count || hex_fail(error, "takes only options, but \"%.60s\" is none", arguments[operand]);
}
