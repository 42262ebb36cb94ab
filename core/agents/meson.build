engine_sources += files('eye.c', 'eye_colors.c', 'eye_fans.c', 'eye_rays.c', 'eye_shafts.c', 'senses.c', 'task.c', 'task_measure.c')
