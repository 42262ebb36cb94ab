engine_sources += files(
  'bodies.c', 'fields.c', 'join.c', 'level.c', 'links.c', 'order.c', 'pairs.c', 'push.c', 'rings.c', 'spreading.c',
  'tiers.c', 'trades.c', 'update.c')
