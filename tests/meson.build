criterion = dependency('criterion', required: get_option('tests'), include_type: 'system')
if not criterion.found()
  subdir_done()
endif

# gcc 12 for aarch64 crashes when it vectorizes a loop that takes fmin of mixed types.
fragile_vectorizer = (host_machine.cpu_family() == 'aarch64' and cc.get_id() == 'gcc'
                      and cc.version().version_compare('< 13'))

# Every Criterion program depends on test_support, and every test runs in test_env.
test_support = declare_dependency(
  sources: host_machine.system() == 'linux' ? files('support/qemu_exec.c') : [],
  compile_args: fragile_vectorizer ? ['-fno-tree-vectorize'] : [],
  include_directories: [public_include, private_include, include_directories('support')],
  dependencies: [criterion, libm, threads],
)

test_env = environment({
  'PLA_TEST_DATA': meson.project_source_root() / '..' / 'shared' / 'data',
  # Criterion lets a leak or undefined behaviour pass unless the sanitizer aborts.
  'ASAN_OPTIONS': 'abort_on_error=1:allocator_may_return_null=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1:print_stacktrace=1',
  'TSAN_OPTIONS': 'halt_on_error=1',
})

subdir('core')
subdir('cross')
subdir('io')
subdir('fuzz')
subdir('cli')
subdir('bench')
