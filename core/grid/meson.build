base_sources += files(
  'chunk.c', 'codec.c', 'dirty.c', 'looks.c', 'masked_fill.c', 'packed.c', 'plane_memory.c')
