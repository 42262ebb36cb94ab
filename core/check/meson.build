program_sources += files(
  'call.c', 'describe.c', 'fenced_heap.c', 'filters.c', 'fork.c', 'hidden_state.c', 'inspect.c', 'instrument.c',
  'kernels.c', 'random_runs.c', 'random_worlds.c', 'reproducer.c', 'runner.c', 'shrink.c', 'subject.c', 'test_world.c')
