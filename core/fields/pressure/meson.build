engine_sources += files(
  'bursting.c', 'field.c', 'lifting.c', 'reading.c', 'vessels.c')
