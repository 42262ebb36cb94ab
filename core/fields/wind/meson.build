engine_sources += files(
  'reading.c')
