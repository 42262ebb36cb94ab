engine_sources += files(
  'binding.c', 'blocks.c', 'change.c', 'chunk_footprint.c', 'episode_reset.c', 'kernels.c', 'load.c', 'memory_check.c',
  'painting.c', 'phase_cycles.c', 'plan.c', 'plugin_loader.c', 'plugin_search.c', 'plugin_versions.c', 'reload.c',
  'rule_faults.c', 'scene.c', 'scene_names.c', 'shape_files.c', 'stamp_csv.c', 'stamp_folder.c')
