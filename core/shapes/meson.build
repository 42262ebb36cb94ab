engine_sources += files(
  'cell_list.c', 'heightmap.c', 'line.c', 'lumps.c', 'paint.c', 'picking.c', 'shape.c', 'terrain.c', 'voxels.c')
