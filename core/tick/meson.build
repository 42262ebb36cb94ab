engine_sources += files(
  'activity.c', 'exchange_lanes.c', 'execute.c', 'fault.c', 'general_commit.c', 'general_writes.c', 'guard.c',
  'install.c', 'jobs.c', 'kernel_constants.c', 'log.c', 'phase_change.c', 'reactions.c', 'rules.c', 'scratch.c', 'sim.c',
  'watchers.c', 'tick.c', 'timing.c', 'watchdog.c')
pass_sources += files(
  'vector/commit.c', 'vector/decide.c', 'vector/deltas.c', 'vector/kernel.c', 'vector/masks.c', 'vector/padded_cells.c',
  'vector/padded_planes.c', 'vector/react.c', 'vector/resolve.c', 'vector/sparse_commit.c')
if has_kernels
  engine_sources += custom_target(input: 'phase_change.c', output: 'phase_change-kernels.o',
    depfile: 'phase_change-kernels.d', command: [vectorise, '--function', 'hex_change_phase', vectorise_flags])
endif
