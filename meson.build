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

# Names all that is missing at once, where Meson would stop at the first.
assert(host_machine.system() == 'linux', 'hexworld needs Linux')
missing = []
foreach name, package : {'inih': 'libinih-dev', 'libutf8proc': 'libutf8proc-dev', 'libuv': 'libuv1-dev',
                         'jansson': 'libjansson-dev', 'libzstd': 'libzstd-dev', 'libxxhash': 'libxxhash-dev',
                         'sqlite3': 'libsqlite3-dev', 'libpng': 'libpng-dev', 'zlib': 'zlib1g-dev',
                         'libtiff-4': 'libtiff-dev'}
  missing += dependency(name, required: false).found() ? [] : package
endforeach
if missing.length() > 0
  error('hexworld needs pkg-config and these packages (Debian\'s names): ' + ' '.join(missing))
endif

# The engine finds its files by their way from the program or the library. pip would scatter the usual folders, but
# keeps libdir whole, so in a wheel they all lie inside that. This also makes the wheel fit every Python 3.
is_wheel = get_option('wheel')
install_folders = {'lib': get_option('libdir')}
foreach name, in_wheel : {'bin': 'bin', 'data': 'share', 'include': 'include'}
  install_folders += {name: is_wheel ? get_option('libdir') / in_wheel : get_option(name + 'dir')}
endforeach

subdir('core')
subdir('plugins')
subdir('examples')
if is_wheel
  subdir('python')
else
  subdir('viewer')
  subdir('bench')
  subdir('docs')
  subdir('tests')
endif

shared_files = install_folders['data'] / 'hexworld'
install_subdir('config', install_dir: shared_files / 'scenes', strip_directory: true)
install_subdir('examples', install_dir: shared_files, exclude_files: 'meson.build',
  exclude_directories: 'learning/__pycache__')
