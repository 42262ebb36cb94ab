engine_sources += files('changes.c', 'drops.c', 'field.c', 'flight.c', 'launch.c', 'projectiles.c')
pass_sources += files('vector/free_fall.c')
