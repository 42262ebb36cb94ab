engine_sources += files(
  'descriptor.c', 'image.c', 'module.c', 'trial.c')
