project('hexworld', 'c',
  version: '0.1.0',
  meson_version: '>= 0.63',
  default_options: ['c_std=c11', 'warning_level=3', 'optimization=3', 'debug=true', 'pkgconfig.relocatable=true'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2',
                             '-Wno-format-nonliteral', '-Wvla', '-Wno-psabi'),
  language: 'c')
# GCC would clear and copy a mask with string instructions, which take longer to start than memset does to finish.
add_project_arguments(cc.get_supported_arguments('-mstringop-strategy=libcall'), language: 'c')
version_flag = '-DHEX_VERSION="@0@"'.format(meson.project_version())

subdir('core')
subdir('plugins')
subdir('examples')
subdir('viewer')
subdir('bench')
subdir('docs')
subdir('tests')

shared_files = get_option('datadir') / 'hexworld'
install_subdir('config', install_dir: shared_files / 'scenes', strip_directory: true)
install_subdir('examples', install_dir: shared_files, exclude_files: 'meson.build')
