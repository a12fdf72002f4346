if not pla_io_dep.found()
  subdir_done()
endif

test('io',
  executable('test-io',
    'arff.c', 'arrays.c', 'categories.c', 'columns.c', 'delimited.c', 'files.c', 'json.c',
    'layouts.c', 'libsvm.c', 'models.c', 'real_files.c', 'saving.c', 'streams.c',
    c_args: '-DVERSION_1_MODEL="@0@"'.format(meson.current_source_dir() / 'model-v1.json'),
    dependencies: [test_support, pla_io_dep, output_dep, jansson, zlib],
  ),
  env: test_env,
  timeout: 300,
)

# The linker can redirect only what it links statically.
wrap_allocator = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'
if cc.has_link_argument(wrap_allocator)
  test('io-memory',
    executable('test-io-memory', 'files.c', 'memory.c',
      dependencies: [test_support, pla_dep, io_dependencies],
      link_with: io_parts,
      link_args: wrap_allocator,
    ),
    env: test_env,
    timeout: 300,
  )
endif
