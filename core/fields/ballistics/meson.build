engine_sources += files('field.c', 'flight.c', 'free_fall.c', 'launch.c', 'projectiles.c', 'sweep.c')
