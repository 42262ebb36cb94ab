store_sources = files(
  'cache.c', 'chunks.c', 'database.c', 'file.c', 'reader.c', 'rebuild.c', 'records.c', 'rows.c', 'save_metadata.c',
  'package.c', 'sql.c', 'summary.c', 'writer.c')
