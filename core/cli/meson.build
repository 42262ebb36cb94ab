program_sources += files(
  'bench.c', 'blame.c', 'build.c', 'build_plugin.c', 'build_watch.c', 'cells_csv.c', 'check.c', 'ctl.c', 'export.c',
  'kept_worlds.c', 'main.c', 'new.c', 'outputs.c', 'play.c', 'replay.c', 'rules.c', 'run.c', 'serve.c', 'signals.c',
  'stepping.c', 'supervisor.c', 'survey.c', 'timing.c', 'timing_table.c', 'world_search.c', 'worlds.c')

# Bash looks for a file with the name of the command.
foreach name : ['hexworld', 'hexworld-view']
  install_data('completion.bash', rename: name, install_dir: get_option('datadir') / 'bash-completion/completions')
endforeach
