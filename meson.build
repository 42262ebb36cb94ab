project('hexworld', 'c',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'optimization=3', 'debug=true'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2',
                             '-Wno-format-nonliteral', '-Wvla', '-Wno-psabi'),
  language: 'c')
version_flag = '-DHEX_VERSION="@0@"'.format(meson.project_version())

subdir('core')
subdir('plugins')
subdir('examples')
subdir('viewer')
subdir('tests')
