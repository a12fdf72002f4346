output_dep = declare_dependency(
  link_with: static_library('output', 'format.c', 'output.c',
    include_directories: [public_include, private_include],
    dependencies: libm,
    gnu_symbol_visibility: 'hidden',
    build_by_default: false,
  ),
  include_directories: [public_include, private_include],
  dependencies: libm,
)
pla_io_dep = dependency('', required: false)
