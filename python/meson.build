# The Python package, for a wheel. meson-python puts it in site-packages, and libdir beside it: see _library.py.

install_subdir('hexworld', install_dir: import('python').find_installation().get_install_dir(pure: true),
  exclude_directories: '__pycache__')
