engine_sources += files(
  'census.c', 'focus.c', 'registry.c', 'shape.c', 'terrain.c', 'world.c')
