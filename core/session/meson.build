engine_sources += files('advance.c', 'apply.c', 'dormant_tweaks.c', 'undo.c')
# These need the store, which the library does without.
store_sources += files(
  'checkpoints.c', 'differences.c', 'journal.c', 'journal_player.c', 'keeper.c', 'opening.c', 'recovery.c', 'replay.c',
  'saved_config.c')
