engine_sources += files(
  'phase_map.c', 'searches.c', 'segments.c')
