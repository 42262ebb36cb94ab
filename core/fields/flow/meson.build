engine_sources += files(
  'cells.c', 'columns.c', 'current.c', 'field.c', 'outlets.c', 'tiles.c', 'transfers.c')
pass_sources += files(
  'vector/records.c', 'vector/scan.c', 'vector/solver.c', 'vector/transfers.c')
