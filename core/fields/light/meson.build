engine_sources += files('field.c', 'optics.c', 'reading.c')
pass_sources += files('vector/relax.c')
