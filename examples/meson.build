foreach name : ['acid', 'ants', 'rain', 'tnt', 'tree', 'wireworld']
  shared_module(name, name + '.c', name_prefix: '', include_directories: public_headers,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: get_option('libdir') / 'hexworld/examples')
endforeach
