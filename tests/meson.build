# The C tests. pytest runs each of their cases, in each build: see unit/test_unit_cases.py.

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

programs = []
foreach name, source : {'chaos': 'support/plugins/chaos.c', 'survey': 'compat/released/survey.c'}
  kernels = not has_kernels ? [] : custom_target(input: source, output: name + '-kernels.o',
    depfile: name + '-kernels.d', command: [vectorise, '--simd=scalar,avx2,avx512', vectorise_flags])
  programs += shared_module(name, source, kernels,
    c_args: '-fwrapv', name_prefix: '', include_directories: public_headers, build_by_default: false)
endforeach

support = declare_dependency(include_directories: 'support/c', dependencies: cmocka)
small_worlds = static_library('small_worlds', 'support/c/support.c', 'support/c/random_caves.c',
  'support/c/random_worlds.c', dependencies: [engine, support], build_by_default: false)
foreach name : ['chunk_packing', 'currents', 'displaced_cells', 'draw_batches', 'glow_reach', 'kernel_choice',
                'liquid_surface', 'mesher', 'new_field', 'picking_ray', 'resource_limits', 'senses', 'sparse_commit',
                'task_measures', 'tick', 'view_modes', 'wind_field', 'wire', 'world']
  programs += executable('test_' + name, 'unit/test_' + name + '.c', link_with: small_worlds,
    dependencies: [engine, mesher, support], build_by_default: false)
endforeach
plain_stepper = ['reference/plain_fields.c', 'reference/plain_light.c', 'reference/plain_reactions.c',
                 'reference/plain_stepper.c']
foreach name, plain : {'components': 'reference/plain_components.c', 'levelling': 'reference/plain_components.c',
                       'pieces': [], 'fast_tick': plain_stepper, 'light': plain_stepper}
  programs += executable('test_' + name, 'reference/test_' + name + '.c', plain, link_with: small_worlds,
    dependencies: [engine, support], build_by_default: false)
endforeach
programs += executable('compare_kernels', 'vectoriser/compare_kernels/compare.c',
  'vectoriser/compare_kernels/lockstep.c', 'vectoriser/compare_kernels/trial_rules.c',
  'vectoriser/compare_kernels/trial_world.c', link_with: small_worlds, dependencies: [engine, support],
  build_by_default: false)

# These use the shared library, as a stranger's program would.
peg = shared_module('peg', 'support/plugins/peg.c', name_prefix: '', include_directories: public_headers,
  build_by_default: false)
programs += peg
foreach name : ['library_batches', 'library_episodes', 'library_snapshots']
  programs += executable('test_' + name, 'unit/test_' + name + '.c', 'support/c/library_world.c',
    c_args: ['-DYARD="@0@"'.format(meson.current_source_dir() / 'compat/released/yard.ini'),
             '-DPEG="@0@"'.format(peg.full_path())],
    include_directories: public_headers, link_with: library, dependencies: [support, base_deps],
    build_by_default: false)
endforeach

subdir('fuzz')

# It has more rows in the table of planes, so it has its own copy of all that it calls and that knows a chunk. That copy
# is not optimised, which keeps it quick to build.
test_planes = ['ROW(TEST_SAVED, 255, HEX_IS_SAVED)', 'ROW(TEST_SENT, 15, HEX_IS_SENT)']
programs += executable('test_planes', 'unit/test_planes.c', 'support/c/support.c',
  sources_up_to_tick, '../core/wire/batch.c', '../core/embed/snapshot_cells.c',
  c_args: ['-DHEX_TEST_PLANES(ROW)=' + ' '.join(test_planes), '-DHEX_ISA=scalar'],
  override_options: ['optimization=0', 'debug=false'], dependencies: [engine, wire, support], build_by_default: false)

# The glaze's need a display: see reference/test_glaze_shaders.py.
if not is_disabler(viewer)
  glaze_shaders = custom_target('glaze_shaders', output: 'glaze_shaders.c', capture: true, depend_files: glaze_includes,
    input: ['../viewer/shaders/embed.py', '../viewer/shaders/common.glsl', 'reference/glaze/patch.frag', film_shaders],
    command: [find_program('python3'), '@INPUT@'])
  glaze_fixture = static_library('glaze_fixture', 'reference/glaze/plain_glaze.c', 'reference/glaze/gl_fixture.c',
    gl_context_sources, glaze_sources, glaze_shaders, dependencies: [viewer_deps, support], build_by_default: false)
  programs += executable('headless_client', 'viewer/headless_client.c', subscription_sources,
    dependencies: viewer_deps, build_by_default: false)
  programs += shared_module('strict_driver', 'viewer/strict_driver.c', name_prefix: '', gnu_symbol_visibility: 'default',
    dependencies: [dependency('epoxy'), dependency('sdl2'), base_deps], build_by_default: false)
  foreach style : ['classic', 'flow']
    programs += executable('glaze_' + style, 'reference/glaze' / style + '.c', link_with: glaze_fixture,
      dependencies: [viewer_deps, support], build_by_default: false)
  endforeach
endif
alias_target('test-programs', programs)

# All that TSan runs: see THREADED in conftest.py.
threaded = []
foreach each : programs
  if each.name() in ['chaos', 'survey', 'peg', 'test_chunk_packing', 'test_fast_tick',
                        'test_library_batches', 'test_light', 'test_senses']
    threaded += each
  endif
endforeach
alias_target('threaded-test-programs', threaded)
