engine_sources += files(
  'binding.c', 'blocks.c', 'document.c', 'ini_file.c', 'keys.c', 'scene.c', 'settings.c', 'shape_keys.c', 'slots.c')
engine_sources += files('includes.c', 'restart.c')
