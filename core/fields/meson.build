engine_sources += files(
  'components/components.c', 'components/connectivity.c', 'components/links.c', 'components/update.c',
  'diffusion/diffusion.c', 'fields.c', 'levelling/impurities.c', 'levelling/levelling.c', 'levelling/negative_cycles.c',
  'levelling/slices.c', 'levelling/sort.c', 'levelling/trades.c', 'levelling/two_cycles.c')
