# Each folder uses only those before it: include, base, world, fields, tick, host, config, check, wire, daemon, cli.

public_headers = include_directories('include')
core_headers = [public_headers, include_directories('.')]
threads = dependency('threads')

base_deps = [dependency('libxxhash'), threads]
base = declare_dependency(
  include_directories: core_headers,
  dependencies: base_deps,
  link_with: static_library('hexbase',
    'base/arguments.c', 'base/chunk.c', 'base/dirty.c', 'base/error.c', 'base/file.c', 'base/memory.c',
    'base/parse.c', 'base/pool.c', 'base/stock.c', 'base/text.c',
    include_directories: core_headers, dependencies: base_deps, gnu_symbol_visibility: 'hidden'))

instruction_sets = {'scalar': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  instruction_sets += {'avx2': avx2, 'avx512': avx2 + ['-mavx512f', '-mavx512bw', '-mavx512vl']}
endif
passes = []
foreach name, flags : instruction_sets
  passes += static_library('passes_' + name,
    'fields/vector/spread.c',
    'tick/vector/commit.c', 'tick/vector/decide.c', 'tick/vector/kernel.c', 'tick/vector/reader.c',
    'tick/vector/resolve.c', 'tick/vector/window.c',
    c_args: ['-DHEX_ISA=' + name] + flags, include_directories: core_headers, gnu_symbol_visibility: 'hidden')
endforeach

engine_sources = []
program_sources = []
foreach folder : ['world', 'fields', 'tick', 'host', 'config', 'check', 'daemon', 'cli']
  subdir(folder)
endforeach

engine_deps = [base, dependency('inih'), cc.find_library('dl', required: false)]
engine = declare_dependency(
  dependencies: engine_deps,
  link_with: static_library('hexworld', engine_sources,
    link_whole: passes, dependencies: engine_deps, gnu_symbol_visibility: 'hidden'))

wire_deps = [base, dependency('jansson', version: '>= 2.14'), dependency('libzstd')]
wire = declare_dependency(
  dependencies: wire_deps,
  link_with: static_library('hexwire', 'wire/batch.c', 'wire/client.c', 'wire/socket.c',
    dependencies: wire_deps, gnu_symbol_visibility: 'hidden'))

executable('hexworld', program_sources,
  c_args: version_flag, dependencies: [engine, wire, dependency('libuv')], gnu_symbol_visibility: 'hidden')
