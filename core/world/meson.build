engine_sources += files(
  'agent.c', 'bulk.c', 'census.c', 'coat.c', 'focus.c', 'heightmap.c', 'history.c', 'lumps.c', 'packed.c', 'packing.c',
  'paint.c', 'registry.c', 'shape.c', 'terrain.c', 'vox.c', 'vox_graph.c', 'vox_inflate.c', 'voxels.c', 'world.c')
