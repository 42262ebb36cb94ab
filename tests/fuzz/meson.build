# The fuzz targets. In `./dev fuzz`'s build libFuzzer drives them, and in the others mutate.c does: see test_fuzz.py.

guided = '-fsanitize=fuzzer-no-link' in get_option('c_args')
driver = static_library('fuzz_driver', 'target.c', guided ? [] : 'mutate.c', dependencies: engine,
  build_by_default: false)
wrapped = ['-Wl,--wrap=hex_read_file,--wrap=hex_read_plain_file,--wrap=hex_check_memory,--wrap=uv_signal_start']
foreach name : ['chunk', 'config', 'elevation', 'package', 'protocol', 'stamp', 'vox']
  programs += executable(name, name + '.c', link_whole: driver, dependencies: daemon,
    link_args: wrapped + (guided ? ['-fsanitize=fuzzer'] : []), build_by_default: false)
endforeach
