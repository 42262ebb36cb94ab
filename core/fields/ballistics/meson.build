engine_sources += files('field.c', 'flight.c', 'launch.c', 'projectiles.c', 'sweep.c')
pass_sources += files('vector/free_fall.c')
