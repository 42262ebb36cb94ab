engine_sources += files(
  'activity.c', 'constants.c', 'execute.c', 'fault.c', 'gauges.c', 'guard.c', 'install.c', 'listed.c', 'log.c', 'ranking.c', 'rules.c',
  'scratch.c', 'sim.c', 'tick.c', 'turning.c', 'visits.c', 'watchdog.c')
if has_kernels
  engine_sources += custom_target(input: 'turning.c', output: 'turning-kernels.o', depfile: 'turning-kernels.d',
    command: [vectorise, '--function', 'hex_turn_block', vectorise_flags])
endif
