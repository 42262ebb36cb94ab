engine_sources += files(
  'damage.c', 'digging.c', 'locomotion.c', 'motion.c', 'spawning.c')
