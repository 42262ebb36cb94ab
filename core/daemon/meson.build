program_sources += files(
  'connection.c', 'daemon.c', 'feed.c', 'methods.c', 'pace.c', 'report.c', 'watcher.c')
