/* Builds the kernels of running sources on another thread, one plugin at a time, while the world ticks. */
#include "daemon/kernel_builder.h"

#include "daemon/parts.h"

static void build(uv_work_t *work) {
    hex_kernel_builder *builder = work->data;
    builder->note = hex_build_kernels(builder->module, &builder->tools);
}

static void on_built(uv_work_t *work, int status) {
    (void)status;
    hex_daemon *daemon = work->loop->data;
    hex_kernel_builder *builder = &daemon->kernel_builder;
    if (!builder->cancelled) hex_scene_take_kernels(daemon->scene, builder->module, builder->note);
    hex_module_release(builder->module);
    free(builder->note);
    builder->module = NULL;
    hex_kernel_builder_update(daemon);
}

static bool still_awaits(const hex_scene *scene, const hex_module *module) {
    for (size_t i = 0; i < scene->plugins.count; i++)
        if (scene->plugins.items[i].module == module) return !scene->plugins.items[i].has_later_kernels;
    return false;
}

void hex_kernel_builder_update(hex_daemon *daemon) {
    hex_kernel_builder *builder = &daemon->kernel_builder;
    if (builder->module && (daemon->quitting || !still_awaits(daemon->scene, builder->module)))
        builder->cancelled = true;
    if (builder->module || daemon->quitting) return;
    builder->module = hex_module_share(hex_scene_awaiting_kernels(daemon->scene));
    if (!builder->module) return;
    builder->cancelled = false;
    builder->tools = (hex_toolchain){.install_paths = daemon->scene->options.policy.install_paths,
                                     .cancelled = &builder->cancelled,
                                     .in_background = true};
    builder->work.data = builder;
    uv_queue_work(&daemon->loop, &builder->work, build, on_built);
}
