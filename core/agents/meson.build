engine_sources += files('eye.c', 'senses.c')
