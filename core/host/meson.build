engine_sources += files(
  'child.c', 'descriptor.c', 'image.c', 'module.c', 'source_line.c', 'trial.c')
