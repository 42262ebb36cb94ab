engine_sources += files('fields.c', 'table.c')
subdir('components')
subdir('levelling')
subdir('diffusion')
