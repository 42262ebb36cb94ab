examples_data = get_option('datadir') / 'hexworld' / 'examples'
foreach name : ['acid', 'ants', 'rain', 'tnt', 'tree', 'wireworld']
  shared_module(name, name + '.c', name_prefix: '', include_directories: public_headers,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: get_option('libdir') / 'hexworld' / 'examples')
  install_data(name + '.c', name + '.ini', install_dir: examples_data)
endforeach
