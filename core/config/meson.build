engine_sources += files(
  'agent_keys.c', 'block_rules.c', 'document.c', 'glaze_keys.c', 'includes.c', 'ini_edit.c',
  'ini_file.c', 'keys.c', 'look_keys.c',
  'physics_keys.c', 'reaction_keys.c', 'restart_notes.c', 'sense_keys.c', 'settings.c', 'shape_keys.c', 'task_keys.c',
  'tweaks.c')
engine_sources += files('file_scene.c', 'heightmap_keys.c')
