# The viewer shares the hex geometry and the wire format with the daemon, and links neither the engine nor a plugin.

viewer_headers = include_directories('.')
mesher = declare_dependency(
  include_directories: viewer_headers,
  dependencies: wire,
  link_with: static_library('mesher',
    'batch.c', 'lamps.c', 'plates.c', 'thinning.c',
    'chart.c', 'exposure.c', 'faces.c', 'foam.c', 'legend.c', 'lens.c', 'mailbox.c', 'mesher.c', 'mirror.c',
    'overlay.c', 'puffs.c', 'replica.c', 'surround.c', 'tint.c', 'ui/ray.c', 'wakes.c',
    dependencies: [wire, cc.find_library('m')], gnu_symbol_visibility: 'hidden'))
executable('bench-mesher', '../bench/mesher.c', dependencies: mesher)

viewer_deps = [mesher, cc.find_library('m')]
foreach name : ['sdl2', 'epoxy', 'cglm', 'libpng', 'SDL2_ttf', 'fontconfig']
  viewer_deps += dependency(name, required: get_option('viewer'), include_type: 'system', disabler: true)
endforeach

glaze_includes = files('shaders/film.glsl', 'shaders/glaze.glsl', 'shaders/glaze_classic.glsl',
                       'shaders/glaze_flow.glsl')
film_shaders = files('shaders/film.vert', 'shaders/film_average.frag', 'shaders/film_classic.frag',
                     'shaders/film_flow.frag', 'shaders/film_show.frag', 'shaders/film_watch.frag')
shaders = custom_target('shaders',
  input: ['shaders/embed.py', 'shaders/common.glsl', 'shaders/opaque.vert', 'shaders/clear.vert', 'shaders/molten.frag',
          'shaders/far.vert', 'shaders/far.frag', 'shaders/matte.glsl',
          'shaders/bath.frag', 'shaders/underside.frag', 'shaders/lamp.vert', 'shaders/lamp.frag',
          'shaders/canvas.frag', 'shaders/canvas.vert', 'shaders/clear.frag',
          'shaders/clouds.frag', 'shaders/opaque.frag', 'shaders/puff.frag', 'shaders/puff.vert',
          'shaders/shadow.frag', 'shaders/shadow.vert', 'shaders/sky.frag', 'shaders/sky.vert', 'shaders/veil.frag',
          'shaders/veil.vert', film_shaders],
  depend_files: glaze_includes,
  output: 'shaders.c',
  command: [find_program('python3'), '@INPUT@'],
  capture: true)

glaze_sources = files('glaze/binding.c', 'glaze/film.c', 'glaze/glaze.c', 'glaze/ground.c', 'glaze/ladles.c',
                      'glaze/orders.c', 'glaze/pattern.c', 'glaze/walls.c')

subdir('ui')

viewer = executable('hexworld-view', interface, glaze_sources, 'events.c', 'film.c', 'live.c', 'recorder.c',
  'bath.c', 'bench.c', 'buffer.c', 'passes.c', 'shadows.c', 'targets.c',
  'link.c', 'observer.c', 'probe.c', 'session.c',
  'camera.c', 'clouds.c', 'controls.c', 'geometry.c', 'main.c', 'options.c', 'program.c',
  'renderer.c', 'screenshot.c', 'stage.c', 'window.c', shaders,
  dependencies: viewer_deps, gnu_symbol_visibility: 'hidden', install: true)
