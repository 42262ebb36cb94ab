engine_sources += files(
  'descriptor.c', 'eviction.c', 'image.c', 'module.c', 'source_line.c', 'trial.c',
  'compile/build_cache.c', 'compile/compiler.c', 'compile/dependencies.c', 'compile/recipe.c', 'compile/record.c',
  'compile/source.c', 'compile/source_build.c', 'compile/tool.c')
