engine_sources += files(
  'agent.c', 'bulk.c', 'census.c', 'coat.c', 'contents.c', 'focus.c', 'heightmap.c', 'lumps.c', 'packed.c', 'packing.c',
  'paint.c', 'registry.c', 'shape.c', 'snapshot.c', 'terrain.c', 'translate.c', 'vox.c', 'vox_graph.c', 'vox_inflate.c',
  'voxels.c', 'world.c')
