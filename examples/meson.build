foreach name : ['acid', 'ants', 'lift', 'rain', 'tnt', 'tree', 'wireworld']
  begun = custom_target(input: name + '.c', output: name + '-begun.h', command: ['touch', '@OUTPUT@'])
  kernels = not has_kernels ? [] : custom_target(input: name + '.c', output: name + '-kernels.o',
    depfile: name + '-kernels.d', depends: begun, command: [vectorise, vectorise_flags])
  shared_module(name, name + '.c', begun, kernels,
    name_prefix: '', c_args: '-fwrapv', include_directories: public_headers,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: get_option('libdir') / 'hexworld/examples')
  # One by one, since the whole folder is installed elsewhere, and meson-python takes each source only once.
  install_data(name + '.c', install_dir: originals / 'examples')
endforeach
