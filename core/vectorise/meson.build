# The vectoriser runs on the machine that builds. Without LLVM and its clang there is none, and rules run as `execute`.

wanted = get_option('vectoriser')
has_kernels = false
# Meson's own search for LLVM would need a C++ compiler.
llvm_config = find_program('llvm-config', native: true, version: '>= 14', required: wanted)
if llvm_config.found()
  clang = find_program('clang-' + llvm_config.version().split('.')[0], 'clang', native: true, required: wanted)
  llvm_headers = run_command(llvm_config, '--includedir', check: true).stdout().strip()
  llvm_library = run_command(llvm_config, '--link-shared', '--libfiles', check: false)
  has_kernels = (clang.found() and llvm_library.returncode() == 0 and import('fs').exists(llvm_headers / 'llvm-c/Core.h')
                 and host_machine.cpu_family() in ['x86_64', 'aarch64'])
  assert(has_kernels or not wanted.enabled(), 'kernels need the headers and the library of LLVM, and x86-64 or Arm')
endif
if not has_kernels
  if not wanted.disabled()
    warning('rules will be slower, since their kernels need clang and LLVM 14 or later (Debian: clang llvm-dev)')
  endif
  subdir_done()
endif

runtime = custom_target('runtime', output: 'runtime.c', capture: true, command: [find_program('python3'), '@INPUT@'],
  input: ['runtime/embed.py', '../tick/kernel.h', 'runtime/lanes.h', 'runtime/scalars.h', 'runtime/row.h'])
vectoriser = executable('hexworld-vectorise', runtime, 'clang.c', 'main.c', '../base/atomic_file.c', '../base/error.c',
  '../base/child.c', '../base/file.c', '../base/memory.c', '../base/stopwatch.c', '../base/utf8.c',
  'graph/bits.c', 'graph/graph.c', 'graph/ranges.c', 'graph/selections.c', 'graph/simplify.c', 'graph/tables.c',
  'translate/arithmetic.c', 'translate/builtins.c', 'translate/calls.c', 'translate/constants.c', 'translate/floats.c',
  'translate/loops.c', 'translate/memory.c', 'translate/module.c', 'translate/objects.c', 'translate/offsets.c',
  'translate/order.c', 'translate/paths.c', 'translate/requests.c', 'translate/site.c', 'translate/translate.c',
  'translate/blocks.c', 'translate/effects.c', 'translate/ways.c',
  'generate/generate.c', 'generate/scalars.c', 'generate/schedule.c', 'generate/vectors.c',
  c_args: ['-D_GNU_SOURCE', '-Wno-missing-field-initializers', '-isystem', llvm_headers],
  dependencies: [dependency('libutf8proc', native: meson.is_cross_build()),
                 dependency('libxxhash', native: meson.is_cross_build()),
                 dependency('threads', native: meson.is_cross_build())],
  link_args: llvm_library.stdout().strip().split(), include_directories: core_headers,
  native: meson.is_cross_build(), install: not meson.is_cross_build(), install_dir: get_option('libdir') / 'hexworld')

vectorise_flags = ['--', '-D_GNU_SOURCE', '-I' + meson.current_source_dir() / '../include',
  '-I' + meson.current_source_dir() / '..', '-I' + meson.current_build_dir() / '..']
if meson.is_cross_build()
  vectorise_flags += ['--target=@0@-linux-gnu'.format(host_machine.cpu_family())] + get_option('c_args')
endif
# For a custom target with one source, a depfile, and as its output an object to list among the plugin's sources.
vectorise = [vectoriser, '-o', '@OUTPUT@', '@INPUT@']
vectorise_flags += ['-MMD', '-MF', '@DEPFILE@', '-MT', '@OUTPUT@']
