store_sources += files('collection.c', 'confinement.c', 'folder.c', 'packing.c', 'stored_config.c', 'stored_scene.c')
