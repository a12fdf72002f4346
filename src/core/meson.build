core_sources = files(
  'status.c',
)

libpla = library('pla', core_sources,
  c_args: '-DPLA_VERSION="@0@"'.format(meson.project_version()),
  include_directories: [public_include, private_include],
  dependencies: [libm, threads],
  link_whole: kernel_parts,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
pla_dep = declare_dependency(link_with: libpla, include_directories: public_include)
