engine_sources += files(
  'components.c', 'connectivity.c', 'field.c', 'links.c', 'stress.c', 'update.c')
pass_sources += files(
  'vector/border_edges.c', 'vector/classify.c', 'vector/contacts.c', 'vector/flood_fill.c', 'vector/label.c',
  'vector/label_runs.c', 'vector/passes.c')
