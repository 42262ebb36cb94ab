# Each folder uses only those before it in docs/architecture.md's table, which tests/project/test_layers.py holds it to.

public_headers = include_directories('include')
core_headers = [public_headers, include_directories('.')]
threads = dependency('threads')

# Where things are meant to be. base/install_paths.c goes by the way from one to another, so the whole can move.
folders = {'SOURCE': meson.project_source_root(), 'BUILD': meson.project_build_root()}
foreach name, folder : install_folders
  folders += {name.to_upper(): get_option('prefix') / folder}
endforeach
folder_macros = configuration_data()
foreach name, path : folders
  folder_macros.set_quoted('HEX_@0@_FOLDER'.format(name), path.replace('\\', '\\\\'))
endforeach
configure_file(output: 'folders.h', configuration: folder_macros)

base_sources = []
subdir('grid')
grid_sources = base_sources
subdir('base')
base_deps = [dependency('libutf8proc'), dependency('libxxhash'), threads]
base = declare_dependency(
  include_directories: core_headers,
  dependencies: base_deps,
  link_with: static_library('hexbase', base_sources,
    include_directories: core_headers, dependencies: base_deps, gnu_symbol_visibility: 'hidden'))

instruction_sets = {'scalar': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt', '-mlzcnt'] # what has the first three has the others
  instruction_sets += {'avx2': avx2}
  # It is the same source as the AVX2 variant, which is slow to compile once more with a sanitizer.
  if get_option('b_sanitize') == 'none'
    instruction_sets += {'avx512': avx2 + ['-mavx512f', '-mavx512bw', '-mavx512vl']}
  endif
endif
pass_sources = [] # of the `vector` folders, which are compiled once for each of those

subdir('vectorise')

configure_file(output: 'variants.h',
  configuration: {'HEX_HAS_AVX512': instruction_sets.has_key('avx512') ? 1 : 0, 'HEX_HAS_KERNELS': has_kernels ? 1 : 0})

engine_sources = []
program_sources = []
foreach folder : ['world', 'formats', 'shapes', 'fields', 'motion', 'tick', 'agents', 'host', 'config', 'scene', 'store',
                  'check', 'session', 'package', 'daemon', 'cli', 'embed']
  subdir(folder)
  if folder == 'tick' # the test of the table of planes compiles these once more
    sources_up_to_tick = grid_sources + pass_sources + engine_sources
  endif
endforeach

passes = []
foreach name, flags : instruction_sets
  passes += static_library('passes_' + name, pass_sources,
    c_args: ['-DHEX_ISA=' + name] + flags, include_directories: core_headers, gnu_symbol_visibility: 'hidden')
endforeach

engine_deps = [base, dependency('inih'), dependency('libpng'), dependency('zlib'),
               dependency('libtiff-4', version: '>= 4.5').partial_dependency(compile_args: true), # loaded at need
               cc.find_library('dl', required: false), cc.find_library('m', required: false)]
engine = declare_dependency(
  dependencies: engine_deps,
  link_with: static_library('hexengine', engine_sources,
    link_whole: passes, dependencies: engine_deps, gnu_symbol_visibility: 'hidden'))

wire_deps = [base, dependency('jansson', version: '>= 2.14'), dependency('libzstd')]
wire = declare_dependency(
  dependencies: wire_deps,
  link_with: static_library('hexwire', 'wire/batch.c', 'wire/client.c', 'wire/region.c', 'wire/socket.c',
    dependencies: wire_deps, gnu_symbol_visibility: 'hidden'))

store_deps = [engine, dependency('jansson'), dependency('libzstd'), dependency('sqlite3', version: '>= 3.38')]
store = declare_dependency(
  dependencies: store_deps,
  link_with: static_library('hexstore', store_sources, dependencies: store_deps, gnu_symbol_visibility: 'hidden'))

daemon_deps = [store, wire, dependency('libuv')]
daemon = declare_dependency(
  dependencies: daemon_deps,
  link_with: static_library('hexdaemon', daemon_sources, dependencies: daemon_deps, gnu_symbol_visibility: 'hidden'))

program = executable('hexworld', program_sources, install: true, install_dir: install_folders['bin'],
  c_args: version_flag, dependencies: daemon, gnu_symbol_visibility: 'hidden')

# It is never unloaded, since its signal handlers and its watchdog's thread stay.
# A wheel holds no links, so there the file itself has the name by which it is loaded.
library = shared_library('hexworld', library_sources, version: is_wheel ? '1' : '1.0.0', install: true,
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'embed/exports.map', '-Wl,-z,nodelete'],
  link_depends: 'embed/exports.map', dependencies: engine, gnu_symbol_visibility: 'hidden')
install_subdir('include/hexworld', install_dir: install_folders['include'])

if is_wheel
  subdir_done()
endif

# One file serves programs and plugins. A plugin calls nothing in the library, so --as-needed leaves it out; and its
# own functions are bound first, or one named `step` would be the C library's.
# The run path is not given with -Wl, after which pkgconf leaves a space unescaped.
run_path = get_option('prefix') == '/usr' ? [] : ['-Xlinker', '-rpath=${library_folder}']
import('pkgconfig').generate(
  name: 'hexworld', description: 'A world of hexagonal prisms: the header for its plugins, and the engine as a library',
  libraries: ['-L${library_folder}', run_path, '-Wl,-Bsymbolic-functions', '-Wl,--push-state,--as-needed', '-lhexworld',
              '-lm', '-Wl,--pop-state'],
  extra_cflags: '-I${header_folder}', subdirs: [],
  variables: {'library_folder': '${libdir}', 'header_folder': '${includedir}',
              'plugindir': '${libdir}/hexworld/plugins'},
  uninstalled_variables: {'library_folder': '${prefix}/core', 'header_folder': '${srcdir}/core/include',
                          'plugindir': '${prefix}/plugins'})
