program_sources += files(
  'connection.c', 'daemon.c', 'exit.c', 'feed.c', 'methods.c', 'pace.c', 'reloader.c', 'report.c', 'watcher.c')
