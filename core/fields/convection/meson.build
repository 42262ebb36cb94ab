engine_sources += files('field.c')
