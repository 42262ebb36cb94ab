engine_sources += files(
  'activity.c', 'execute.c', 'gauges.c', 'listed.c', 'sim.c', 'tick.c', 'turning.c')
