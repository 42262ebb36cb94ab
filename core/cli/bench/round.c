/* Builds a scene, steps it, and says where the time went. */
#include "cli/bench/round.h"

#include "base/clock.h"
#include "base/thread_pool.h"
#include "cli/step_loop.h"
#include "daemon/report.h"

enum { MANY_CORES = 16, RESTING_BATCHES = 5 };
static const double RESTING_BATCH_SECONDS = 0.002;

/* The engine's running totals. */
typedef struct totals {
    uint64_t tick, commits;
    hex_timing phases[HEX_MAX_TICK_PHASES];
    hex_cost *rules; /* owned; one for each plugin, and then one for the reactions */
} totals;

static totals totals_of(const hex_scene *scene) {
    totals now = {.tick = scene->world->tick,
                  .commits = hex_sim_commits(scene->sim),
                  .rules = hex_new(scene->plugins.count + 1, sizeof(hex_cost))};
    for (int phase = 0; phase < hex_tick_phase_count(); phase++) now.phases[phase] = hex_sim_timing(scene->sim, phase);
    for (size_t i = 0; i < scene->plugins.count; i++)
        now.rules[i] = hex_sim_cost(scene->sim, scene->plugins.items[i].name.text);
    now.rules[scene->plugins.count] = hex_sim_reaction_cost(scene->sim);
    return now;
}

static totals totals_since(const hex_scene *scene, const totals *before) {
    totals gain = totals_of(scene);
    gain.tick -= before->tick;
    gain.commits -= before->commits;
    for (int phase = 0; phase < hex_tick_phase_count(); phase++) {
        gain.phases[phase].seconds -= before->phases[phase].seconds;
        gain.phases[phase].shared -= before->phases[phase].shared;
    }
    for (size_t i = 0; i <= scene->plugins.count; i++) {
        gain.rules[i].calls -= before->rules[i].calls;
        gain.rules[i].vector_calls -= before->rules[i].vector_calls;
        gain.rules[i].writes -= before->rules[i].writes;
        gain.rules[i].seconds -= before->rules[i].seconds;
    }
    return gain;
}

static json_t *real_if(bool is_known, double value) { return is_known ? json_real(value) : json_null(); }

static double serial_seconds(hex_timing timing) { return HEX_MAX(timing.seconds - timing.shared, 0); }

static json_t *phases_json(const totals *spent) {
    json_t *phases = json_object();
    for (int phase = 0; phase < hex_tick_phase_count(); phase++)
        json_object_set_new(phases, hex_tick_phase_name(phase),
                            json_pack("{s:f, s:f}", "seconds", spent->phases[phase].seconds, "serial_seconds",
                                      serial_seconds(spent->phases[phase])));
    return phases;
}

static json_t *cost_json(hex_cost cost, int rules, int kernels) {
    return json_pack("{s:f, s:I, s:I, s:I, s:i, s:i}", "seconds", cost.seconds, "calls", (json_int_t)cost.calls,
                     "vector_calls", (json_int_t)cost.vector_calls, "writes", (json_int_t)cost.writes, "rules", rules,
                     "kernels", kernels);
}

/* The reactions go under a name that no rule can have. */
static json_t *rules_json(const hex_scene *scene, const totals *spent) {
    json_t *rules = json_object();
    for (size_t i = 0; i < scene->plugins.count; i++) {
        const hex_plugin_versions *versions = &scene->plugins.items[i];
        if (!versions->enabled || !versions->module) continue;
        const hex_descriptor *plugin = &versions->module->descriptor;
        int kernels = 0;
        for (uint32_t rule = 0; rule < plugin->rule_count; rule++) kernels += plugin->kernels[rule] != NULL;
        json_object_set_new(rules, versions->name.text, cost_json(spent->rules[i], (int)plugin->rule_count, kernels));
    }
    const int reactions = (int)hex_sim_reaction_count(scene->sim);
    if (reactions)
        json_object_set_new(rules, "[reactions]", cost_json(spent->rules[scene->plugins.count], reactions, reactions));
    return rules;
}

static int threads_of(const hex_scene *scene) {
    return scene->settings.engine.threads ? scene->settings.engine.threads : hex_core_count();
}

/* Amdahl's law is about the time on one thread. With more, the shared loops are taken to have kept each core busy. */
static json_t *sharing_json(const hex_scene *scene, const totals *spent) {
    const int busy_cores = HEX_MIN(threads_of(scene), hex_core_count());
    double serial = 0, shared = 0;
    for (int phase = 0; phase < hex_tick_phase_count(); phase++) {
        serial += serial_seconds(spent->phases[phase]);
        shared += spent->phases[phase].shared * busy_cores;
    }
    const bool is_known = spent->tick && serial + shared > 0;
    const double share = is_known ? serial / (serial + shared) : 1;
    return json_pack("{s:o, s:o}", "serial_share", real_if(is_known, share), "speedup_on_16_cores",
                     real_if(is_known, 1 / (share + (1 - share) / MANY_CORES)));
}

static json_t *rates_json(const hex_scene *scene, const totals *spent, const hex_step_loop *run) {
    const hex_point size = scene->world->grid.size;
    const bool is_known = spent->tick && run->seconds > 0;
    const double seconds = is_known ? run->seconds : 1, rate = (double)spent->tick / seconds;
    return json_pack("{s:I, s:f, s:I, s:o, s:o, s:o, s:o}", "ticks", (json_int_t)spent->tick, "seconds", run->seconds,
                     "commits", (json_int_t)spent->commits, "ticks_per_second", real_if(is_known, rate),
                     "cell_ticks_per_second", real_if(is_known, rate * size.x * size.y * size.z), "moves_per_second",
                     real_if(is_known, (double)spent->commits / seconds), "slowest_tick_seconds",
                     real_if(is_known, run->slowest));
}

/* Such a tick can be quicker than a look at the clock, so they go in batches, which grow until they are long enough. */
static double resting_tick_seconds(hex_sim *sim) {
    hex_fault fault;
    double best = 0;
    for (int64_t count = 1, batches = 0; batches < RESTING_BATCHES;) {
        const double start = hex_seconds();
        for (int64_t i = 0; i < count; i++) hex_sim_step(sim, &fault);
        const double seconds = hex_seconds() - start;
        if (seconds < RESTING_BATCH_SECONDS)
            count *= 2;
        else if (!batches++ || seconds / (double)count < best)
            best = seconds / (double)count;
    }
    return best;
}

/* getrusage would count the memory of the process that started this one. */
static json_t *peak_memory(void) {
    FILE *file = fopen("/proc/self/status", "re");
    long long kibibytes = 0;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0) kibibytes = strtoll(line + strlen("VmHWM:"), NULL, 10);
    if (file) fclose(file);
    return kibibytes ? json_integer(kibibytes * 1024) : json_null();
}

static json_t *setting_json(const hex_scene *scene) {
    const hex_engine *engine = &scene->settings.engine;
    const hex_point size = scene->world->grid.size;
    return json_pack("{s:[iii], s:i, s:s, s:b}", "size", size.x, size.y, size.z, "threads", threads_of(scene), "simd",
                     hex_simd_names[hex_simd_available(engine->simd)], "row_kernels", engine->row_kernels);
}

static json_t *figures_of(hex_scene *scene, const totals *spent, const hex_step_loop *run, double build_seconds) {
    json_t *figures = setting_json(scene);
    json_object_set_new(figures, "build_seconds", json_real(build_seconds));
    json_object_set_new(figures, "peak_memory_bytes", peak_memory());
    json_object_update_new(figures, hex_report_world(scene));
    json_object_update_new(figures, rates_json(scene, spent, run));
    json_object_update_new(figures, sharing_json(scene, spent));
    const bool at_rest = json_is_true(json_object_get(figures, "at_rest"));
    json_object_set_new(figures, "resting_tick_seconds",
                        at_rest ? json_real(resting_tick_seconds(scene->sim)) : json_null());
    json_object_set_new(figures, "phases", phases_json(spent));
    json_object_set_new(figures, "rules", rules_json(scene, spent));
    return figures;
}

static bool place_observers(hex_session *session, const hex_points *observers, hex_error *error) {
    const hex_scene *scene = session->scene;
    if (!observers->count) return true;
    if (!scene->settings.rings.enabled)
        return hex_fail(error, "--observer: %s has no [focus] turned on; add --set focus.enabled=true",
                        scene->options.path);
    hex_points own = {0};
    for (size_t i = 0; i < observers->count; i++) *HEX_PUSH(own) = observers->items[i];
    return hex_session_apply(session, &(hex_input){HEX_OBSERVE_INPUT, .observers = own}, error);
}

static json_t *time_ticks(hex_scene *scene, const hex_timing_job *job, double build_seconds, hex_error *error) {
    hex_session session = {.scene = scene};
    hex_step_loop warmup = {.session = &session, .ticks = job->warmup, .until_rest = true};
    hex_step_loop run = {.session = &session, .ticks = job->ticks, .until_rest = true};
    if (!place_observers(&session, &job->observers, error) || !hex_step_scene(&warmup, error)) return NULL;
    const totals before = totals_of(scene);
    const bool stepped = hex_step_scene(&run, error);
    const totals spent = totals_since(scene, &before);
    json_t *figures = stepped ? figures_of(scene, &spent, &run, build_seconds) : NULL;
    free(before.rules);
    free(spent.rules);
    return figures;
}

json_t *hex_time_scene(const hex_timing_job *job, hex_error *error) {
    hex_scene *scene = hex_scene_prepare(&job->scene, NULL, error);
    const double start = hex_seconds();
    const bool built = scene && hex_scene_reset(scene, error);
    json_t *figures = built ? time_ticks(scene, job, hex_seconds() - start, error) : NULL;
    hex_scene_destroy(scene);
    return figures;
}
