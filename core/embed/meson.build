library_sources = files(
  'agents.c', 'batch.c', 'embed.c', 'episodes.c', 'errors.c', 'queries.c', 'regions.c', 'reload.c',
  'reports.c', 'restore.c', 'snapshot.c', 'snapshot_cells.c', 'snapshot_names.c')
