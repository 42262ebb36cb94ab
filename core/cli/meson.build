program_sources += files(
  'bench/round.c', 'bench/table.c', 'build/plugin.c', 'build/watch.c', 'commands/bench.c', 'commands/build.c',
  'commands/check.c', 'commands/ctl.c', 'commands/export.c', 'commands/new.c', 'commands/play.c', 'commands/replay.c',
  'commands/rules.c', 'commands/run.c', 'commands/serve.c', 'commands/worlds.c', 'kept_worlds.c', 'main.c',
  'output/atomic_files.c', 'output/cells_csv.c', 'output/files.c', 'output/world_report.c', 'plugin_info.c',
  'shared_options.c', 'step_loop.c', 'supervisor/quarantine.c', 'supervisor/signals.c', 'supervisor/supervisor.c',
  'commands/pack.c', 'commands/unpack.c', 'stored_world.c', 'supervisor/game.c', 'world_search.c')

# Bash looks for a file with the name of the command.
foreach name : is_wheel ? [] : ['hexworld', 'hexworld-view']
  install_data('completion.bash', rename: name, install_dir: get_option('datadir') / 'bash-completion/completions')
endforeach
