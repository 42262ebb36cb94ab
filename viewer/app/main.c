/* hexworld-view: sets up its parts, and runs one of its two loops. */
#include "app/viewer.h"
#include "base/arguments.h"
#include "base/clock.h"
#include "wire/socket.h"

static bool start_ui(hex_viewer *self, hex_error *error) {
    const hex_view_options *options = &self->options;
    const bool shown = options->interface == HEX_SHOWN_INTERFACE;
    if (hex_is_scripted(options) && !shown && options->ticks < 0) return true;
    if (!hex_ui_init(&self->ui, &self->view, &self->recorder, self->socket_path, hex_viewer_wake, error)) return false;
    if (options->scale) self->ui.scale = (float)options->scale / HEX_ONE;
    self->ui.hidden = options->interface == HEX_HIDDEN_INTERFACE;
    return true;
}

static bool start(hex_viewer *self, hex_error *error) {
    const hex_view_options *options = &self->options;
    const bool scripted = hex_is_scripted(options);
    const hex_window_options wanted = {options->width,
                                       options->height,
                                       .hidden = scripted,
                                       .gles = options->gles,
                                       .follows_desktop = !options->has_size && !scripted,
                                       .uncapped = options->bench};
    if (!hex_window_init(&self->window, &wanted, error)) return false;
    if (options->record &&
        !hex_recorder_start(&self->recorder, options->record, options->interface == HEX_SHOWN_INTERFACE, error))
        return false;
    const int usual_samples = self->window.software && !scripted ? 1 : 4;
    const hex_world_view_setup setup = {.socket_path = self->socket_path,
                                        .wake = hex_viewer_wake,
                                        .width = options->width,
                                        .height = options->height,
                                        .samples = options->samples ? options->samples : usual_samples,
                                        .distance = options->distance,
                                        .settings = options->settings,
                                        .camera = options->has_camera ? &options->camera : NULL,
                                        .head_start = options->glaze,
                                        .bench_frames = options->bench,
                                        .log_meshes = options->log_meshes};
    if (!hex_world_view_init(&self->view, &setup, error) || !start_ui(self, error)) return false;
    self->give_up = hex_seconds() + options->wait;
    return true;
}

int main(int count, char **arguments) {
    hex_error error;
    hex_viewer self = {0};
    if (hex_run_hidden_command(&hex_view_syntax, count, arguments)) return HEX_EXIT_OK;
    if (!hex_view_options_init(&self.options, count, arguments, &error))
        return hex_exit_misused("hexworld-view", &error);
    if (self.options.help) {
        hex_print_help(NULL, &hex_view_syntax, stdout);
        return HEX_EXIT_OK;
    }
    self.socket_path = hex_socket_path(self.options.socket, &error);
    const bool done = self.socket_path && start(&self, &error) &&
                      (hex_is_scripted(&self.options) ? hex_run_capture : hex_run_window)(&self, &error);
    hex_ui_finish(&self.ui);
    hex_recorder_stop(&self.recorder);
    hex_world_view_finish(&self.view);
    hex_window_finish(&self.window);
    free(self.socket_path);
    return done ? HEX_EXIT_OK : hex_exit_failed("hexworld-view", &error);
}
