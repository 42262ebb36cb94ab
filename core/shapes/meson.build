engine_sources += files(
  'heightmap.c', 'lumps.c', 'paint.c', 'shape.c', 'terrain.c', 'voxels.c')
