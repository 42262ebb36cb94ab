# The C tests. pytest runs each of their cases, in each build: see test_c.py.

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

programs = []
foreach name, source : {'chaos': 'plugins/chaos.c', 'survey': 'frozen/survey.c'}
  kernels = not has_kernels ? [] : custom_target(input: source, output: name + '-kernels.o',
    depfile: name + '-kernels.d', command: [vectorise, '--simd=scalar,avx2,avx512', vectorise_flags])
  programs += shared_module(name, source, kernels,
    c_args: '-fwrapv', name_prefix: '', include_directories: public_headers, build_by_default: false)
endforeach
caves = ['c/caves.c', 'c/plain_bodies.c']
foreach name, extra : {'batch': [], 'bodies': caves, 'few_writes': 'c/random_worlds.c', 'lens': [], 'levelling': caves,
                       'mesher': [], 'new_field': [], 'packing': [], 'promises': [], 'race': [], 'ray': [], 'room': [],
                       'reference': ['c/plain_fields.c', 'c/plain_stepper.c', 'c/random_worlds.c'],
                       'senses': [], 'tasks': [], 'wire': [], 'world': []}
  programs += executable('test_' + name, 'c/test_' + name + '.c', 'c/support.c', extra,
    dependencies: [engine, mesher, cmocka], build_by_default: false)
endforeach
programs += executable('compare_kernels', 'kernels/compare.c', 'kernels/lockstep.c', 'kernels/trial_rules.c',
  'kernels/trial_world.c', 'c/support.c', dependencies: [engine, cmocka], build_by_default: false)

# These use the shared library, as a stranger's program would.
peg = shared_module('peg', 'plugins/peg.c', name_prefix: '', include_directories: public_headers, build_by_default: false)
programs += peg
foreach name : ['episodes', 'lockstep', 'snapshots']
  programs += executable('test_' + name, 'c/test_' + name + '.c', 'c/yard.c',
    c_args: ['-DYARD="@0@"'.format(meson.current_source_dir() / 'frozen/yard.ini'), '-DPEG="@0@"'.format(peg.full_path())],
    include_directories: public_headers, link_with: library, dependencies: [cmocka, base_deps], build_by_default: false)
endforeach

subdir('fuzz')

# The glaze's need a display: see test_glaze_shaders.py.
if not is_disabler(viewer)
  glaze_shaders = custom_target('glaze_shaders', output: 'glaze_shaders.c', capture: true, depend_files: glaze_includes,
    input: ['../viewer/shaders/embed.py', '../viewer/shaders/common.glsl', 'glaze/patch.frag', film_shaders],
    command: [find_program('python3'), '@INPUT@'])
  glaze_rig = static_library('glaze_rig', 'glaze/model.c', 'glaze/rig.c', '../viewer/program.c', '../viewer/window.c',
    glaze_sources, glaze_shaders, dependencies: [viewer_deps, cmocka], build_by_default: false)
  programs += executable('follower', 'c/follower.c', '../viewer/observer.c', '../viewer/probe.c', '../viewer/session.c',
    '../viewer/glaze/orders.c', '../viewer/glaze/pattern.c', dependencies: viewer_deps, build_by_default: false)
  programs += shared_module('strict_driver', 'c/strict_driver.c', name_prefix: '', gnu_symbol_visibility: 'default',
    dependencies: [dependency('epoxy'), dependency('sdl2'), base_deps], build_by_default: false)
  foreach style : ['classic', 'flow']
    programs += executable('glaze_' + style, 'glaze' / style + '.c', link_with: glaze_rig,
      dependencies: [viewer_deps, cmocka], build_by_default: false)
  endforeach
endif
alias_target('test-programs', programs)
