test('charts and generated data', executable('test-pictures', 'chart.c', 'source.c',
    dependencies: [test_support, chart_dep, pla_dep],
  ),
  env: test_env,
  suite: 'cli',
)

# These run the command from a shell, which cannot start a program built for another CPU.
if not is_variable('pla_exe') or meson.is_cross_build()
  subdir_done()
endif

test('command', executable('test-command',
    'shell.c', 'eval.c', 'faults.c', 'generate.c', 'known_answers.c', 'manual.c', 'plot.c',
    'predict.c', 'stream.c', 'trace.c', 'selection.c', 'shards.c', 'train.c', 'usage.c', 'machine.c', machine_sources,
    c_args: ['-DPLA_PROGRAM="@0@"'.format(pla_exe.full_path()),
             '-DPLA_DOCS="@0@"'.format(meson.project_source_root() / 'docs')],
    dependencies: [test_support, dependency('jansson')],
  ),
  depends: [pla_exe] + (is_variable('pla_mpi_exe') ? [pla_mpi_exe] : []),
  env: test_env,
  suite: 'cli',
  timeout: 900,
)
