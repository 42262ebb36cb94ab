program_sources += files('npy.c', 'obj.c', 'output.c', 'vox.c')
