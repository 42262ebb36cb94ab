program_sources += files(
  'call.c', 'describe.c', 'filters.c', 'harness.c', 'hidden_state.c', 'inspect.c', 'instrument.c', 'kernels.c',
  'random_runs.c', 'random_worlds.c', 'redzone_heap.c', 'reproducer.c', 'runner.c', 'sandbox.c', 'shrink.c',
  'subject.c', 'test_world.c')
