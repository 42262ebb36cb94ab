store_sources = files(
  'cache.c', 'checkpoints.c', 'codec.c', 'database.c', 'inputs.c', 'keeper.c', 'names.c', 'opening.c', 'player.c',
  'reader.c', 'replay.c', 'rows.c', 'sql.c', 'summary.c', 'writer.c')
