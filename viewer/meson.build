# The viewer shares the hex geometry and the wire format with the daemon, and links neither the engine nor a plugin.

# This part needs neither a display nor the viewer's libraries, so its tests and its benchmark are always built.
viewer_headers = include_directories('.')
mesher = declare_dependency(
  include_directories: viewer_headers,
  dependencies: wire,
  link_with: static_library('mesher',
    'camera/ray_cast.c', 'client/chunk_pipeline.c', 'client/update_queue.c', 'mesh/billboard_lod.c',
    'mesh/billboards.c', 'mesh/depth_sort.c', 'mesh/displaced_cells.c', 'mesh/draw_list.c', 'mesh/face_culling.c',
    'mesh/flow_streaks.c', 'mesh/foam.c', 'mesh/greedy_merge.c', 'mesh/mesher.c', 'mesh/mode_overlay.c', 'mesh/padded_chunk.c',
    'mesh/point_lights.c', 'mesh/prism_faces.c', 'mesh/surface_faces.c', 'mesh/waterline.c', 'mesh/wind_arrows.c',
    'model/agent_list.c', 'model/cell_color.c', 'model/glow_reach.c',
    'model/legend.c', 'model/liquid_column.c', 'model/liquid_surface.c', 'model/mode_data.c', 'model/open_sea.c',
    'model/replica.c', 'model/residency.c', 'model/view_distance.c', 'model/view_mode.c',
    dependencies: [wire, cc.find_library('m')], gnu_symbol_visibility: 'hidden'))
executable('bench-mesher', '../bench/mesher.c', dependencies: mesher)

# SDL would include the intrinsics' header, which takes longer to compile than most of the files themselves.
viewer_deps = [mesher, cc.find_library('m'), declare_dependency(compile_args: '-DSDL_DISABLE_IMMINTRIN_H')]
foreach name : ['sdl2', 'epoxy', 'cglm', 'libpng', 'SDL2_ttf', 'fontconfig']
  viewer_deps += dependency(name, required: get_option('viewer'), include_type: 'system', disabler: true)
endforeach

glaze_includes = files(
  'shaders/glaze/film.glsl', 'shaders/glaze/glaze.glsl', 'shaders/glaze/glaze_classic.glsl',
  'shaders/glaze/glaze_flow.glsl', 'shaders/glaze/glaze_inputs.glsl')
film_shaders = files(
  'shaders/glaze/film.vert', 'shaders/glaze/film_average.frag', 'shaders/glaze/film_classic.frag',
  'shaders/glaze/film_flow.frag', 'shaders/glaze/film_reach.frag', 'shaders/glaze/film_show.frag',
  'shaders/glaze/film_watch.frag')
shaders = custom_target('shaders',
  input: ['shaders/embed.py', 'shaders/common.glsl', film_shaders,
    'shaders/billboards/billboard.frag', 'shaders/billboards/billboard.vert', 'shaders/billboards/composite.frag',
    'shaders/billboards/front_layer.frag', 'shaders/billboards/front_layer.vert',
    'shaders/billboards/point_light.frag', 'shaders/billboards/point_light.vert', 'shaders/ui/canvas.frag',
    'shaders/ui/canvas.vert', 'shaders/ui/picture.frag', 'shaders/world/agent_model.frag',
    'shaders/world/agent_model.vert', 'shaders/world/depth_only.frag', 'shaders/world/depth_only.vert',
    'shaders/world/distant.frag', 'shaders/world/distant.vert', 'shaders/world/fullscreen.vert',
    'shaders/world/molten.frag', 'shaders/world/opaque.frag', 'shaders/world/opaque.vert',
    'shaders/world/open_sea.frag', 'shaders/world/open_sea.vert', 'shaders/world/sky.frag',
    'shaders/world/translucent.frag', 'shaders/world/translucent.vert', 'shaders/world/underside.frag',
    'shaders/world/underwater.frag'],
  depend_files: [glaze_includes, 'shaders/world/distance_fade.glsl', 'shaders/world/lighting.glsl',
    'shaders/world/liquid.glsl', 'shaders/world/relief.glsl', 'shaders/world/shift.glsl'],
  output: 'shaders.c',
  command: [find_program('python3'), '@INPUT@'],
  capture: true)

# Test programs are built from these three lists too.
subscription_sources = files(
  'client/mode_queries.c', 'client/observer.c', 'client/subscription.c', 'model/glaze_pattern.c',
  'model/glaze_update.c')
glaze_sources = files(
  'glaze/emitters.c', 'glaze/film.c', 'glaze/glaze.c', 'glaze/height_field.c', 'glaze/uniforms.c', 'glaze/walls.c')
gl_context_sources = files(
  'app/window.c', 'shaders/program.c')

viewer = executable('hexworld-view', subscription_sources, glaze_sources, gl_context_sources, shaders,
  'camera/camera.c', 'camera/controls.c', 'camera/wide_world.c',
  'client/daemon_model.c', 'client/rpc_client.c', 'client/streamer.c',
  'render/agent_models.c', 'render/billboard_pass.c', 'render/chunk_geometry.c', 'render/glow_atlas.c',
  'render/gpu_mesh.c', 'render/open_sea_pass.c', 'render/pass_programs.c', 'render/profiler.c', 'render/recorder.c',
  'render/render_targets.c', 'render/renderer.c', 'render/screenshot.c', 'render/sea_skirt.c', 'render/shadow_map.c',
  'render/sky.c', 'render/underwater.c', 'render/wet_partition.c', 'render/world_view.c',
  'ui/toolkit/atlas.c', 'ui/toolkit/canvas.c', 'ui/toolkit/card.c', 'ui/toolkit/font.c', 'ui/toolkit/icons.c',
  'ui/toolkit/text.c', 'ui/toolkit/widgets.c',
  'ui/tools/agent_control.c', 'ui/tools/brush.c', 'ui/tools/drag.c', 'ui/tools/ghost.c', 'ui/tools/picking.c',
  'ui/tools/selection.c', 'ui/tools/shapes.c', 'ui/tools/spill.c',
  'ui/actions.c', 'ui/checkpoint_actions.c', 'ui/key_bindings.c', 'ui/typing.c', 'ui/ui.c',
  'ui/panels/outlines.c', 'ui/panels/selection_card.c', 'ui/panels/selection_preview.c',
  'ui/sharing_actions.c', 'ui/panels/scenes.c', 'ui/panels/sharing.c',
  'ui/panels/agent_card.c', 'ui/panels/brush_preview.c', 'ui/panels/cell_inspector.c', 'ui/panels/checkpoints.c',
  'ui/panels/help.c', 'ui/panels/layout.c', 'ui/panels/messages.c', 'ui/panels/palette.c',
  'ui/panels/rule_parameter.c', 'ui/panels/rules.c', 'ui/panels/toolbars.c', 'ui/panels/view_modes.c',
  'app/capture_loop.c', 'app/events.c', 'app/input.c', 'app/main.c', 'app/options.c', 'app/window_loop.c',
  dependencies: viewer_deps, gnu_symbol_visibility: 'hidden', install: true)
