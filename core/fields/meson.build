engine_sources += files(
  'bodies.c', 'contacts.c', 'fields.c', 'join.c', 'label.c', 'level.c', 'links.c', 'pairs.c', 'push.c', 'rings.c',
  'spreading.c', 'tiers.c', 'trades.c')
