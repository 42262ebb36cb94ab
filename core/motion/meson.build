engine_sources += files('hands.c', 'legs.c', 'motion.c', 'placing.c', 'vitals.c')
