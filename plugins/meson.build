foreach name : ['air', 'drain', 'earth', 'erosion', 'evaporate', 'fire', 'flow', 'ice', 'lava', 'oil', 'petrify',
                'sand', 'spring', 'steam', 'water', 'wood']
  shared_module(name, name + '.c', has_kernels ? vectorise.process(name + '.c') : [],
    name_prefix: '', c_args: '-fwrapv', include_directories: public_headers,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: get_option('libdir') / 'hexworld/plugins')
  install_data(name + '.c', install_dir: get_option('datadir') / 'hexworld/plugins')
endforeach
