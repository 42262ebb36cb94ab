engine_sources += files(
  'elevation.c', 'elevation_asc.c', 'elevation_parts.c', 'elevation_png.c', 'elevation_tiff.c',
  'vox_graph.c', 'vox_inflate.c', 'vox_read.c')
program_sources += files(
  'npy.c', 'obj.c', 'shown_states.c', 'vox_write.c')
