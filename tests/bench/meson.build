if not is_variable('pla_bench_exe')
  subdir_done()
endif

# The wrappers spoil libpla's answers, to show that the harness notices.
test('bench-harness',
  executable('test-bench-harness', 'gate.c', 'harness.c', 'statistics.c',
    dependencies: [test_support, bench_dep],
    link_args: '-Wl,--wrap=pla_dot_f32,--wrap=pla_axpy_f32,--wrap=pla_train,--wrap=pla_predict',
    override_options: 'b_lto=false',
  ),
  env: test_env,
  timeout: 300,
)

# These start pla-bench themselves, which a cross build cannot.
if not meson.is_cross_build()
  test('bench-commands',
    executable('test-bench-commands', 'command.c', 'compare.c', 'report.c', 'run.c',
      c_args: [
        '-D_GNU_SOURCE',
        '-DPLA_BENCH="@0@"'.format(pla_bench_exe.full_path()),
        '-DRECORDED="@0@"'.format(meson.current_source_dir() / 'recorded'),
      ],
      dependencies: [test_support, bench_deps[1], cc.find_library('m', required: false)],
    ),
    depends: pla_bench_exe,
    env: test_env,
    timeout: 300,
  )
endif
