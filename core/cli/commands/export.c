/* `hexworld export`: writes a kept world, or a config's, for other programs. */
#include "formats/export.h"

#include <strings.h>

#include "base/file.h"
#include "base/parse.h"
#include "cli/output/atomic_files.h"
#include "cli/output/files.h"
#include "cli/shared_options.h"
#include "cli/step_loop.h"
#include "session/keeper.h"

typedef enum format { VOX, OBJ, NPY, FORMATS } format;
enum { EXTENSION_LENGTH = 4 }; /* with its dot */

static const char *const fields[] = HEX_FIELD_NAMES;

typedef struct export_arguments {
    hex_command_line line;
    const char *output, *field, *checkpoint;
    int64_t ticks; /* -1 if not given */
} export_arguments;

typedef struct request {
    const char *path;
    format format;
    hex_field field;
    bool from_world; /* and not from a config */
} request;

/* Whatever has a world's name, or starts as a database does, is left to the store, which says best what is wrong with
 * it. */
static bool is_world_file(const char *path) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat status;
    if (hex_ends_with(path, ".hexworld")) return true;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file) return false;
    const bool found = fread(start, sizeof start, 1, file) && memcmp(start, magic, sizeof start) == 0;
    fclose(file);
    return found;
}

static bool read_request(const export_arguments *arguments, request *job, hex_error *error) {
    static const char *const extensions[] = {".vox", ".obj", ".npy"};
    const hex_command_line *line = &arguments->line;
    *job = (request){.path = arguments->output, .from_world = is_world_file(line->scene.path)};
    if (!job->path) return hex_fail(error, "needs -o FILE, ending in .vox, .obj or .npy");
    const char *extension = strrchr(job->path, '.');
    while (job->format < FORMATS && (!extension || strcasecmp(extension, extensions[job->format]) != 0)) job->format++;
    if (job->format == FORMATS) return hex_fail(error, "-o %.200s: the name must end in .vox, .obj or .npy", job->path);
    if (job->format == OBJ && strpbrk(hex_file_name_of(job->path), "\r\n"))
        return hex_fail(error, "-o: an OBJ file cannot name materials whose file has a line break in its name");
    int32_t field = HEX_BLOCK_FIELD;
    if (arguments->field && !hex_parse_choice(arguments->field, fields, &field, error))
        return hex_fail_at(error, "--field");
    job->field = (hex_field)field;
    if (arguments->field && job->format != NPY) return hex_fail(error, "--field is only for .npy");
    const bool runs = arguments->ticks >= 0 || line->world || line->scene.overrides.count;
    if (job->from_world && runs)
        return hex_fail(error, "--ticks, --set and --world need a config, as in: export CONFIG --world %.200s",
                        line->scene.path);
    if (arguments->checkpoint && runs) return hex_fail(error, "--checkpoint goes with a world's file alone");
    job->from_world |= arguments->checkpoint != NULL;
    return true;
}

static char *sidecar_of(const request *job, const char *extension) {
    return hex_format("%.*s%s", (int)strlen(job->path) - EXTENSION_LENGTH, job->path, extension);
}

static int read_stress(void *sim, hex_point at) { return hex_sim_stress(sim, at); }

static bool write_files(const request *job, hex_world *world, hex_sim *sim, hex_error *error) {
    const bool has_ids = job->format == NPY && job->field <= HEX_IMPURITY_FIELD;
    char *second = job->format == OBJ ? sidecar_of(job, ".mtl") : has_ids ? sidecar_of(job, ".ids.json") : NULL;
    hex_atomic_files outputs = {0};
    FILE *file = hex_atomic_files_open(&outputs, job->path, error);
    FILE *sidecar =
        file && second && hex_check_writable(second, error) ? hex_atomic_files_open(&outputs, second, error) : NULL;
    bool done = file && (sidecar || !second);
    if (done && job->format == VOX) {
        done = hex_export_vox(world, file, error) || hex_fail_at(error, "%s", job->path);
    } else if (done && job->format == OBJ) {
        hex_export_mtl(world, sidecar);
        hex_export_obj(world, hex_file_name_of(second), file);
    } else if (done) {
        if (has_ids) hex_export_ids(world, job->field, sidecar);
        hex_export_npy(world, (hex_stress_reader){sim ? read_stress : NULL, sim}, job->field, file);
    }
    done = hex_atomic_files_finish(&outputs, done, error);
    if (done)
        printf("wrote tick %llu to %s%s%s\n", (unsigned long long)world->tick, job->path, second ? " and " : "",
               second ? second : "");
    free(second);
    return done;
}

static bool has_liquid(const hex_registry *registry) {
    for (int32_t id = 0; id < registry->block_count; id++)
        if (registry->blocks[id].name.text[0] && registry->blocks[id].shown_phase == HEX_LIQUID) return true;
    return false;
}

static bool export_world(const export_arguments *arguments, const request *job, hex_error *error) {
    const hex_command_line *line = &arguments->line;
    hex_world *world = hex_read_world(&line->scene, arguments->checkpoint, error);
    if (world && job->field == HEX_STRESS_FIELD && has_liquid(world->registry))
        fprintf(stderr,
                "hexworld: warning: a liquid's stress is as stored, since its depth needs its rules; "
                "for that, use: export CONFIG --world %s\n",
                line->scene.path);
    const bool done = world && write_files(job, world, NULL, error);
    hex_world_destroy(world);
    return done;
}

static bool export_scene(const export_arguments *arguments, const request *job, hex_error *error) {
    const hex_command_line *line = &arguments->line;
    hex_scene *scene = hex_scene_prepare(&line->scene, NULL, error);
    const bool done = scene &&
                      (line->world ? hex_visit_world(scene, line->world, error) : hex_scene_reset(scene, error)) &&
                      hex_step_scene(&(hex_step_loop){.session = &(hex_session){.scene = scene},
                                                      .ticks = (uint64_t)HEX_MAX(arguments->ticks, 0)},
                                     error) &&
                      write_files(job, scene->world, scene->sim, error);
    hex_scene_destroy(scene);
    return done;
}

static int export(const hex_command_line *line, hex_error *error) {
    const export_arguments *arguments = (const export_arguments *)line;
    request job;
    if (!read_request(arguments, &job, error)) return HEX_EXIT_MISUSED;
    const bool done = hex_check_output(line, job.path, error) &&
                      (job.from_world ? export_world : export_scene)(arguments, &job, error);
    return done ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

static const hex_option option_table[] = {
    {"output", "FILE",
     "NAME.vox for MagicaVoxel, NAME.obj (with NAME.mtl) for Blender, or NAME.npy for NumPy, indexed [x, y, z]",
     .letter = 'o', HEX_STORE_IN(export_arguments, output), .completion.files = HEX_ANY_FILE},
    {"field", "NAME",
     "for .npy: block (the default), impurity, ratio, stress, heat, direction or state; the first two come with "
     "NAME.ids.json",
     HEX_STORE_IN(export_arguments, field), .completion.choices = fields},
    {"checkpoint", "NAME", "of a world's file: write this, not its latest state",
     HEX_STORE_IN(export_arguments, checkpoint)},
    {"ticks", "N", "of a config: run N ticks first; default: 0", HEX_STORE_IN(export_arguments, ticks),
     .max = HEX_MOST_TICKS_ARGUMENT},
    HEX_WORLD_OPTION_AS("of a config: start from this saved world, which stays as it is"),
    HEX_SET_OPTION,
    {0},
};

static const export_arguments defaults = {.ticks = -1};

const hex_command hex_export_command = {
    .syntax = {.name = "export",
               .summary = "write a world for MagicaVoxel, Blender or NumPy",
               .usage = "WORLD|CONFIG -o FILE [OPTION]...",
               .description = "Writes the world in a world's file, or the world that a config builds." HEX_SCENE_HELP,
               .options = option_table,
               .operands.files = HEX_ANY_FILE},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .fewest_operands = 1,
    .most_operands = 1,
    .expected = "one world's file or config",
    .takes_scene = true,
    .run = export,
};
