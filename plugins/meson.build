# NAME-begun.h dates the start of a plugin's build. A source that is saved after that may have been read in either state,
# so base/install_paths.c does not take the plugin for it.
foreach name : ['air', 'blast', 'door', 'drain', 'earth', 'electricity', 'erosion', 'evaporate', 'fire', 'flow',
                'fruit_tree', 'grazer', 'ice', 'lava', 'oil', 'ooze', 'petrify', 'plant', 'porous', 'pump', 'rigid',
                'sand', 'spring', 'steam', 'water', 'wood']
  begun = custom_target(input: name + '.c', output: name + '-begun.h', command: ['touch', '@OUTPUT@'])
  kernels = not has_kernels ? [] : custom_target(input: name + '.c', output: name + '-kernels.o',
    depfile: name + '-kernels.d', depends: begun, command: [vectorise, vectorise_flags])
  shared_module(name, name + '.c', begun, kernels,
    name_prefix: '', c_args: '-fwrapv', include_directories: public_headers,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: get_option('libdir') / 'hexworld/plugins')
  install_data(name + '.c', install_dir: install_folders['data'] / 'hexworld/plugins')
endforeach

# A source that is the same as its original needs no compiling: see hex_is_shipped_source.
originals = get_option('libdir') / 'hexworld/originals'
install_subdir(meson.current_source_dir(), install_dir: originals, exclude_files: 'meson.build')
