install_subdir(meson.current_source_dir(), install_dir: get_option('datadir') / 'doc/hexworld', strip_directory: true,
  exclude_files: 'meson.build', exclude_directories: 'man')

if meson.is_cross_build()
  warning('The man pages are left out: they are made by running the programs, which are for another machine.')
  subdir_done()
endif
foreach name : ['hexworld', 'hexworld-view']
  built = name == 'hexworld' ? program : viewer # without the viewer this is a disabler, and its page is left out
  custom_target(name + '.1', input: ['man/from_help.py', 'man' / name + '.1.in'], output: name + '.1',
    command: [find_program('python3'), '@INPUT0@', built, meson.project_version(), '@INPUT1@'], capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
endforeach
