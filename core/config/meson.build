engine_sources += files(
  'agent_keys.c', 'binding.c', 'blocks.c', 'budget.c', 'change.c', 'document.c', 'fetch.c', 'flips.c', 'footprint.c',
  'glaze_keys.c', 'includes.c', 'ini_file.c', 'kernels.c', 'keys.c', 'load.c', 'plan.c',
  'recover.c', 'reload.c', 'renew.c', 'restart.c',
  'room.c', 'scene.c', 'scene_names.c', 'search.c', 'sense_keys.c', 'settings.c', 'shape_files.c', 'shape_keys.c',
  'slots.c', 'task_keys.c', 'tweaks.c')
