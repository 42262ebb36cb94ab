store_sources = files(
  'about.c', 'cache.c', 'chunks.c', 'database.c', 'file.c', 'reader.c', 'rebuild.c', 'records.c', 'rows.c', 'sql.c',
  'summary.c', 'writer.c')
