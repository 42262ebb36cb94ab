/* Prints the state of a world at the end of `run` and `replay`. */
#include "cli/output/world_report.h"

#include "cli/output/files.h"
#include "daemon/report.h"

/* A library's hundred unused blocks would push the rest off the screen. */
enum { MOST_WITH_ZEROS = 32 };

static void print_numbers(const json_t *report, const char *group) {
    const bool shows_zeros = json_object_size(json_object_get(report, group)) <= MOST_WITH_ZEROS;
    const char *name = NULL;
    json_t *number = NULL;
    json_object_foreach (json_object_get(report, group), name, number) {
        if (!shows_zeros && !json_integer_value(number)) continue;
        printf("%12lld  %s%s\n", json_integer_value(number), name, strcmp(group, "counters") ? "" : " (counter)");
    }
}

static void print_agents(const hex_agents *agents) {
    for (size_t i = 0; i < agents->count; i++) {
        const hex_agent *agent = &agents->items[i];
        printf("agent %s at %d %d %d, health %d, breath %d\n", agent->name.text, agent->at.x, agent->at.y, agent->at.z,
               agent->health, agent->breath);
    }
}

static void print_report(hex_scene *scene, double seconds, bool as_json) {
    json_t *report = hex_report_world(scene);
    json_object_set_new(report, "seconds", json_real(seconds));
    json_object_set_new(report, "commits", json_integer((json_int_t)hex_sim_commits(scene->sim)));
    if (as_json) {
        json_dumpf(report, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        printf("tick %lld after %.3f s, %s, hash %s\n", json_integer_value(json_object_get(report, "tick")), seconds,
               json_is_true(json_object_get(report, "at_rest")) ? "at rest" : "still moving",
               json_string_value(json_object_get(report, "hash")));
        print_numbers(report, "counts");
        print_numbers(report, "counters");
        print_agents(&scene->world->agents);
    }
    json_decref(report);
}

bool hex_print_world(hex_scene *scene, const hex_command_line *line, double seconds, hex_error *error) {
    if (line->cells && !hex_save_cells(scene, line->cells, error)) return false;
    print_report(scene, seconds, line->json);
    return true;
}
