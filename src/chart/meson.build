chart_dep = declare_dependency(
  link_with: static_library('chart', 'axis.c', 'chart.c', 'marks.c', 'text.c',
    include_directories: private_include,
    dependencies: libm,
    build_by_default: false,
  ),
  include_directories: private_include,
  dependencies: libm,
)
