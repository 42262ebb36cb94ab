engine_sources += files(
  'cells.c', 'columns.c', 'current.c', 'field.c', 'outlets.c', 'records.c', 'tiles.c', 'transfers.c')
pass_sources += files(
  'vector/scan.c', 'vector/solver.c')
