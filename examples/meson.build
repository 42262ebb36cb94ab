foreach name : ['acid', 'ants', 'rain', 'tnt', 'tree', 'wireworld']
  shared_module(name, name + '.c', has_kernels ? vectorise.process(name + '.c') : [],
    name_prefix: '', c_args: '-fwrapv', include_directories: public_headers,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: get_option('libdir') / 'hexworld/examples')
endforeach
