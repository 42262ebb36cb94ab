engine_sources += files(
  'eye.c', 'eye_colors.c', 'eye_columns.c', 'eye_fans.c', 'eye_rays.c', 'senses.c', 'task.c', 'task_measure.c')
