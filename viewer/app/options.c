/* Reads the viewer's command line. */
#include "app/options.h"

#include "base/arguments.h"
#include "base/parse.h"
#include "mesh/mesher.h"

const char hex_view_help[] =
    "Usage: hexworld-view [OPTION]...\n"
    "Shows the world of a hexworld daemon. It waits for one, and reconnects when it comes back.\n\n"
    "  --socket PATH          the daemon's socket; default: as for `hexworld serve`\n"
    "  --screenshot FILE.png  save the first complete frame, and exit\n"
    "  --size WIDTHxHEIGHT    of the window; default: 1280x720\n"
    "  --camera \"X Y Z YAW PITCH DISTANCE\"\n"
    "                         the cell to look at, from where in degrees, and from how far in cells\n"
    "  --distance CELLS       keep and draw only what is this near to the cell looked at; default: 384\n"
    "  --mode NAME            natural, stress, heat, impurity, motion, chunks or rate\n"
    "  --cut \"AXIS N\"         show the cells up to N along x, y or z; with -x, -y or -z, those from N on\n"
    "  --interface            include the interface in a screenshot or a recording\n"
    "  --no-interface         start with it hidden\n"
    "  --scale FACTOR         its size, from 0.5 to 4; default: the display's\n"
    "  --record FOLDER        save each new frame there, as a numbered PNG\n"
    "  --frames N             record this many with no window, and exit\n"
    "  --orbit DEGREES        turn this far over those frames\n"
    "  --ticks N              pause the world, and step it this far for each of those frames\n"
    "  --fps N                how many of them make a second of the glaze's time; default: 30\n"
    "  --glaze SECONDS        let the glaze run this long before the first frame; default: 0, but with\n"
    "                         --screenshot until it is still, or 120\n"
    "  --gles                 use OpenGL ES 3.0 even where there is OpenGL 3.3\n"
    "  --samples N            samples for each pixel, which smooth edges; default: 4, or 1 in a window\n"
    "                         with no GPU\n"
    "  --wait SECONDS         fail if no daemon answers in this time; default: 5 with --screenshot\n"
    "                         or --frames, else for ever\n"
    "  --bench FRAMES         orbit twice, in this many frames each; print the time of a frame and of its\n"
    "                         passes, and exit\n"
    "  --log-meshes           print the numbers of the chunks that are meshed or dropped, for each batch\n\n"
    "Drag to orbit, drag with the right button to look around, drag with the middle one or with Shift\n"
    "to pan, and scroll to zoom. W, A, S and D fly, Q and E sink and rise, and Shift is faster.\n"
    "Home shows the whole world again, H lists all the controls, and Escape closes the window.\n";

static bool parse_size(hex_view_options *options, const char *text, hex_error *error) {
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

static bool parse_camera(hex_view_options *options, const char *text, hex_error *error) {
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

static bool parse_glaze(hex_view_options *options, const char *text, hex_error *error) {
    int32_t fraction = 0;
    if (!hex_parse_decimal(text, 0, 3600 * HEX_ONE, &fraction, error)) return false;
    options->glaze = (double)fraction / HEX_ONE;
    return true;
}

static bool take_option(hex_view_options *options, int option, hex_error *error) {
    switch (option) {
    case 'S': options->socket = optarg; return true;
    case 'o': options->screenshot = optarg; return true;
    case 'l': options->log_meshes = true; return true;
    case HEX_HELP_OPTION: options->help = true; return true;
    case 's': return parse_size(options, optarg, error) || hex_fail_at(error, "--size");
    case 'c': return parse_camera(options, optarg, error) || hex_fail_at(error, "--camera");
    case 'd':
        return hex_parse_int32(optarg, HEX_LEAST_DISTANCE, HEX_MOST_DISTANCE, &options->distance, error) ||
               hex_fail_at(error, "--distance");
    case 'm': return hex_parse_int32(optarg, 1, 16, &options->samples, error) || hex_fail_at(error, "--samples");
    case 'b': return hex_parse_int32(optarg, 1, 1000000, &options->bench, error) || hex_fail_at(error, "--bench");
    case 'w': return hex_parse_int32(optarg, 1, 1000000, &options->wait, error) || hex_fail_at(error, "--wait");
    case 'M': return hex_parse_mode(optarg, &options->settings.mode, error) || hex_fail_at(error, "--mode");
    case 'C': return hex_parse_cut(optarg, &options->settings.cut, error) || hex_fail_at(error, "--cut");
    case 'i': options->interface = HEX_SHOWN_INTERFACE; return true;
    case 'I': options->interface = HEX_HIDDEN_INTERFACE; return true;
    case 'z':
        return hex_parse_decimal(optarg, HEX_ONE / 2, 4 * HEX_ONE, &options->scale, error) ||
               hex_fail_at(error, "--scale");
    case 'r': options->record = optarg; return true;
    case 'n': return hex_parse_int32(optarg, 1, 100000, &options->frames, error) || hex_fail_at(error, "--frames");
    case 'O': return hex_parse_int32(optarg, -36000, 36000, &options->orbit, error) || hex_fail_at(error, "--orbit");
    case 't': return hex_parse_int32(optarg, 0, 100000, &options->ticks, error) || hex_fail_at(error, "--ticks");
    case 'f': return hex_parse_int32(optarg, 1, 1000, &options->fps, error) || hex_fail_at(error, "--fps");
    case 'g': return parse_glaze(options, optarg, error) || hex_fail_at(error, "--glaze");
    case 'e': options->gles = true; return true;
    default: return false;
    }
}

bool hex_view_options_init(hex_view_options *options, int count, char **arguments, hex_error *error) {
    static const struct option known[] = {{"socket", required_argument, NULL, 'S'},
                                          {"screenshot", required_argument, NULL, 'o'},
                                          {"size", required_argument, NULL, 's'},
                                          {"camera", required_argument, NULL, 'c'},
                                          {"samples", required_argument, NULL, 'm'},
                                          {"wait", required_argument, NULL, 'w'},
                                          {"bench", required_argument, NULL, 'b'},
                                          {"log-meshes", no_argument, NULL, 'l'},
                                          {"mode", required_argument, NULL, 'M'},
                                          {"cut", required_argument, NULL, 'C'},
                                          {"interface", no_argument, NULL, 'i'},
                                          {"no-interface", no_argument, NULL, 'I'},
                                          {"scale", required_argument, NULL, 'z'},
                                          {"record", required_argument, NULL, 'r'},
                                          {"frames", required_argument, NULL, 'n'},
                                          {"orbit", required_argument, NULL, 'O'},
                                          {"ticks", required_argument, NULL, 't'},
                                          {"fps", required_argument, NULL, 'f'},
                                          {"glaze", required_argument, NULL, 'g'},
                                          {"gles", no_argument, NULL, 'e'},
                                          {"distance", required_argument, NULL, 'd'},
                                          {"help", no_argument, NULL, HEX_HELP_OPTION},
                                          {0}};
    *options = (hex_view_options){
        .width = 1280, .height = 720, .distance = HEX_USUAL_DISTANCE, .wait = -1, .ticks = -1, .glaze = -1};
    for (int option = 0; (option = hex_next_option(count, arguments, known, error)) != HEX_NO_MORE_OPTIONS;)
        if (!take_option(options, option, error)) return false;
    if (options->record && options->screenshot) return hex_fail(error, "give --record or --screenshot, not both");
    if (options->frames && !options->record) return hex_fail(error, "--frames needs --record FOLDER");
    if (!options->frames && (options->orbit || options->ticks >= 0 || options->fps))
        return hex_fail(error, "--orbit, --ticks and --fps need --record FOLDER and --frames N");
    if (options->glaze < 0) options->glaze = options->screenshot ? 120 : 0;
    if (!options->fps) options->fps = 30;
    if (hex_is_scripted(options) && options->wait < 0) options->wait = 5;
    return optind == count || hex_fail(error, "takes only options, but \"%.60s\" is none", arguments[optind]);
}
