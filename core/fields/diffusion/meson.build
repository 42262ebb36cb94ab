engine_sources += files(
  'diffusion.c', 'field.c')
pass_sources += files(
  'vector/diffuse.c')
