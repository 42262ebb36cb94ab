engine_sources += files('eye.c', 'senses.c', 'task.c', 'task_measure.c')
