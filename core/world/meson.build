engine_sources += files(
  'agent.c', 'census.c', 'contents.c', 'focus.c', 'packing.c', 'parallel_for.c', 'registry.c', 'snapshot.c',
  'translate.c', 'world.c')
