program_sources += files(
  'cells_csv.c', 'check.c', 'ctl.c', 'main.c', 'play.c', 'run.c', 'serve.c')
