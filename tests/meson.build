# The C tests. pytest runs each of their cases, in each build: see test_c.py.

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

programs = []
foreach name, source : {'chaos': 'plugins/chaos.c', 'survey': 'frozen/survey.c'}
  programs += shared_module(name, source, name_prefix: '', include_directories: public_headers, build_by_default: false)
endforeach
foreach name, extra : {'bodies': [], 'mesher': [], 'promises': [],
                       'room': [], 'reference': ['c/plain_fields.c', 'c/plain_stepper.c'], 'wire': [], 'world': []}
  programs += executable('test_' + name, 'c/test_' + name + '.c', 'c/support.c', extra,
    dependencies: [engine, mesher, cmocka], build_by_default: false)
endforeach
alias_target('test-programs', programs)
