engine_sources += files(
  'advection.c', 'bricks.c', 'detours.c', 'edges.c', 'field.c', 'reading.c', 'scan.c', 'velocity.c')
