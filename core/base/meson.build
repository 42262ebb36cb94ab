base_sources += files(
  'arguments.c', 'atomic_file.c', 'cgroup.c', 'child.c', 'crash_record.c', 'error.c', 'file.c', 'install_paths.c',
  'memory.c', 'memory_limit.c', 'object_pool.c', 'parse.c', 'stopwatch.c', 'text.c', 'thread_pool.c', 'utf8.c')
