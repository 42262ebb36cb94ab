engine_sources += files(
  'field.c', 'impurities.c', 'negative_cycles.c', 'slices.c', 'sort.c', 'trades.c', 'two_cycles.c')
pass_sources += files(
  'vector/gather.c')
