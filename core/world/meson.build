engine_sources += files(
  'census.c', 'focus.c', 'heightmap.c', 'history.c', 'lumps.c', 'registry.c', 'shape.c', 'terrain.c', 'vox.c', 'vox_graph.c',
  'voxels.c', 'world.c')
