engine_sources += files(
  'vox_graph.c', 'vox_inflate.c', 'vox_read.c')
program_sources += files(
  'npy.c', 'obj.c', 'vox_write.c')
