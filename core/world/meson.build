engine_sources += files(
  'census.c', 'focus.c', 'history.c', 'registry.c', 'shape.c', 'terrain.c', 'world.c')
