install_subdir(meson.current_source_dir(), install_dir: get_option('datadir') / 'doc/hexworld', strip_directory: true,
  exclude_files: ['meson.build', 'materials.py'], exclude_directories: ['man', '__pycache__'])

if meson.is_cross_build()
  warning('The man pages are left out: they are made by running the programs, which are for another machine.')
  subdir_done()
endif
# Each program prints the sections that come from its tables of options, and man/ has the rest of its page.
foreach name : ['hexworld', 'hexworld-view']
  built = name == 'hexworld' ? program : viewer # without the viewer this is a disabler, and its page is left out
  sections = custom_target(name + '.roff', output: name + '.roff', command: [built, '__man'], capture: true)
  custom_target(name + '.1', input: ['man' / name + '.1.in', sections], output: name + '.1', capture: true,
    command: ['sed', '-e', 's/@VERSION@/' + meson.project_version() + '/', '-e', '/@SECTIONS@/r @INPUT1@',
              '-e', '/@SECTIONS@/d', '@INPUT0@'],
    install: true, install_dir: get_option('mandir') / 'man1')
endforeach
