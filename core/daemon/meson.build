program_sources += files('exit.c')
daemon_sources = files(
  'daemon.c', 'kernel_builder.c', 'reloader.c', 'report.c', 'saving.c', 'scheduler.c', 'shutdown.c', 'status.c',
  'watcher.c',
  'feed/dirty_log.c', 'feed/feed.c', 'feed/followers.c', 'feed/glaze_log.c', 'feed/interest_region.c', 'feed/packer.c',
  'methods/agents.c', 'methods/checkpoints.c', 'methods/control.c', 'methods/dispatch.c', 'methods/edits.c',
  'methods/glaze.c', 'methods/probes.c', 'methods/regions.c', 'methods/scenes.c', 'methods/sharing.c',
  'methods/subscriptions.c',
  'rpc/connection.c', 'rpc/numbers.c', 'rpc/reader.c', 'rpc/request.c', 'rpc/server.c')
