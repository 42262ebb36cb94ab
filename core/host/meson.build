engine_sources += files(
  'descriptor.c', 'eviction.c', 'image.c', 'module.c', 'source_line.c', 'trial.c',
  'compile/build_cache.c', 'compile/compiler.c', 'compile/dependencies.c', 'compile/recipe.c', 'compile/record.c',
  'compile/source.c', 'compile/source_build.c', 'compile/tool.c')

# A source that is the same as its original needs no compiling: see hex_is_shipped_source.
foreach name : ['plugins', 'examples']
  install_subdir(meson.project_source_root() / name, install_dir: get_option('libdir') / 'hexworld/originals',
    exclude_files: 'meson.build', exclude_directories: 'learning')
endforeach
