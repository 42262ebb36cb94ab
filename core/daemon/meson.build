program_sources += files('exit.c')
daemon_sources = files(
  'methods/agents.c', 'rpc/connection.c', 'feed/followers.c', 'daemon.c', 'methods/edits.c', 'feed/feed.c', 'rpc/reader.c', 'kernel_builder.c', 'methods/dispatch.c',
  'feed/interest_region.c', 'scheduler.c', 'feed/packer.c', 'feed/glaze_log.c', 'methods/probes.c', 'reloader.c', 'report.c', 'saving.c', 'feed/dirty_log.c',
  'watcher.c')
