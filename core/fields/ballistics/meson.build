engine_sources += files('launch.c')
