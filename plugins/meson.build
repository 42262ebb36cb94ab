foreach name : ['air', 'drain', 'earth', 'evaporate', 'flow', 'petrify', 'spring', 'water']
  shared_module(name, name + '.c', name_prefix: '', include_directories: public_headers,
    gnu_symbol_visibility: 'hidden')
endforeach
