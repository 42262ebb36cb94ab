# The viewer shares the hex geometry and the wire format with the daemon, and links neither the engine nor a plugin.

viewer_headers = include_directories('.')
mesher = declare_dependency(
  include_directories: viewer_headers,
  dependencies: wire,
  link_with: static_library('mesher',
    'batch.c', 'chart.c', 'crew.c', 'exposure.c', 'faces.c', 'foam.c', 'holdings.c', 'lamps.c', 'legend.c', 'lens.c',
    'mailbox.c', 'mesher.c', 'mirror.c', 'overlay.c', 'plates.c', 'puffs.c', 'range.c', 'replica.c', 'surround.c',
    'thinning.c', 'tint.c', 'ui/ray.c', 'wakes.c',
    dependencies: [wire, cc.find_library('m')], gnu_symbol_visibility: 'hidden'))
executable('bench-mesher', '../bench/mesher.c', dependencies: mesher)

viewer_deps = [mesher, cc.find_library('m')]
foreach name : ['sdl2', 'epoxy', 'cglm', 'libpng', 'SDL2_ttf', 'fontconfig']
  viewer_deps += dependency(name, required: get_option('viewer'), include_type: 'system', disabler: true)
endforeach

glaze_includes = files('shaders/film.glsl', 'shaders/glaze.glsl', 'shaders/glaze_classic.glsl',
                       'shaders/glaze_flow.glsl', 'shaders/glaze_inputs.glsl')
film_shaders = files('shaders/film.vert', 'shaders/film_average.frag', 'shaders/film_classic.frag',
                     'shaders/film_flow.frag', 'shaders/film_reach.frag', 'shaders/film_show.frag',
                     'shaders/film_watch.frag')
shaders = custom_target('shaders',
  input: ['shaders/embed.py', 'shaders/common.glsl',
          'shaders/bath.frag', 'shaders/canvas.frag', 'shaders/canvas.vert', 'shaders/clear.frag', 'shaders/clear.vert',
          'shaders/clouds.frag', 'shaders/far.frag', 'shaders/far.vert', 'shaders/lamp.frag', 'shaders/lamp.vert',
          'shaders/figure.frag', 'shaders/figure.vert', 'shaders/picture.frag',
          'shaders/matte.glsl', 'shaders/molten.frag', 'shaders/opaque.frag', 'shaders/opaque.vert',
          'shaders/puff.frag', 'shaders/puff.vert', 'shaders/shadow.frag', 'shaders/shadow.vert', 'shaders/sky.frag',
          'shaders/sky.vert', 'shaders/underside.frag', 'shaders/veil.frag', 'shaders/veil.vert', film_shaders],
  depend_files: [glaze_includes, 'shaders/rim.glsl'],
  output: 'shaders.c',
  command: [find_program('python3'), '@INPUT@'],
  capture: true)

glaze_sources = files('glaze/binding.c', 'glaze/film.c', 'glaze/glaze.c', 'glaze/ground.c', 'glaze/ladles.c',
                      'glaze/orders.c', 'glaze/pattern.c', 'glaze/walls.c')

subdir('ui')

viewer = executable('hexworld-view', interface, glaze_sources,
  'bath.c', 'bench.c', 'buffer.c', 'camera.c', 'clouds.c', 'controls.c', 'events.c', 'figures.c', 'film.c',
  'geometry.c', 'horizon.c', 'link.c', 'live.c', 'main.c', 'observer.c', 'offing.c', 'options.c', 'parting.c',
  'passes.c', 'probe.c', 'program.c', 'recorder.c',
  'renderer.c', 'screenshot.c', 'session.c', 'shadows.c', 'stage.c', 'targets.c', 'window.c', shaders,
  dependencies: viewer_deps, gnu_symbol_visibility: 'hidden', install: true)
