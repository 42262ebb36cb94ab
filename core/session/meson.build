engine_sources += files('advance.c', 'apply.c', 'dormant.c', 'history.c')
# These need the store, which the library does without.
store_sources += files(
  'checkpoints.c', 'differences.c', 'journal.c', 'keeper.c', 'opening.c', 'player.c', 'recovery.c', 'replay.c',
  'saved_config.c')
