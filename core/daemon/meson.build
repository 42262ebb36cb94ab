program_sources += files('exit.c')
daemon_sources = files(
  'agents.c', 'connection.c', 'controls.c', 'daemon.c', 'edits.c', 'feed.c', 'inbox.c', 'kernel_builder.c', 'methods.c',
  'outlook.c', 'pace.c', 'packer.c', 'pouring.c', 'probes.c', 'reloader.c', 'report.c', 'saving.c', 'stamps.c',
  'watcher.c')
