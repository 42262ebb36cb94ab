engine_sources += files(
  'conduits.c', 'discharge.c', 'field.c', 'impurities.c', 'mouths.c', 'negative_cycles.c', 'roofs.c', 'section.c',
  'slices.c', 'sort.c', 'stillness.c', 'trades.c', 'two_cycles.c')
pass_sources += files(
  'vector/gather.c')
