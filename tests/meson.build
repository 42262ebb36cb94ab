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

# It has more rows in the table of planes, so it has its own copy of all that it calls and that knows a chunk. That copy
# is not optimised, which keeps it quick to build.
test_planes = ['ROW(TEST_FULL, 200, HEX_IS_SAVED | HEX_IS_HASHED | HEX_IS_SENT)', 'ROW(TEST_SAVED, 255, HEX_IS_SAVED)',
               'ROW(TEST_SENT, 15, HEX_IS_SENT)']
programs += executable('test_planes', 'c/test_planes.c', 'c/support.c',
  sources_up_to_tick, '../core/wire/batch.c', '../core/embed/snapshot_cells.c',
  c_args: ['-DHEX_TEST_PLANES(ROW)=' + ' '.join(test_planes), '-DHEX_ISA=scalar'],
  override_options: ['optimization=0', 'debug=false'], dependencies: [engine, wire, cmocka], build_by_default: false)

# The glaze's need a display: see test_glaze_shaders.py.
if not is_disabler(viewer)
  glaze_shaders = custom_target('glaze_shaders', output: 'glaze_shaders.c', capture: true, depend_files: glaze_includes,
    input: ['../viewer/shaders/embed.py', '../viewer/shaders/common.glsl', 'glaze/patch.frag', film_shaders],
    command: [find_program('python3'), '@INPUT@'])
  glaze_rig = static_library('glaze_rig', 'glaze/model.c', 'glaze/rig.c', gl_context_sources,
    glaze_sources, glaze_shaders, dependencies: [viewer_deps, cmocka], build_by_default: false)
  programs += executable('follower', 'c/follower.c', subscription_sources,
    dependencies: viewer_deps, build_by_default: false)
  programs += shared_module('strict_driver', 'c/strict_driver.c', name_prefix: '', gnu_symbol_visibility: 'default',
    dependencies: [dependency('epoxy'), dependency('sdl2'), base_deps], build_by_default: false)
  foreach style : ['classic', 'flow']
    programs += executable('glaze_' + style, 'glaze' / style + '.c', link_with: glaze_rig,
      dependencies: [viewer_deps, cmocka], build_by_default: false)
  endforeach
endif
alias_target('test-programs', programs)
