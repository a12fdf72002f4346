# The ways in which other projects find the libraries: as a subproject, by pkg-config and by CMake.
pkgconfig = import('pkgconfig')

meson.override_dependency('pla', pla_dep)
install_headers('../include/pla/generate.h', '../include/pla/kernels.h', '../include/pla/pla.h',
                subdir: 'pla')
pkgconfig.generate(libpla,
  description: 'Perceptron training and vector kernels, with the same bits on every CPU',
)

if pla_io_dep.found()
  meson.override_dependency('pla-io', pla_io_dep)
  install_headers('../include/pla/io.h', '../include/pla/shards.h', subdir: 'pla')
  pkgconfig.generate(libpla_io, description: 'Data and model files for pla', requires: libpla)
endif

# Written out, because Meson's cmake module needs CMake to be installed.
foreach name : ['plaConfig.cmake', 'plaConfigVersion.cmake']
  configure_file(input: name + '.in', output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
      'IO_NEEDS': host_machine.system() == 'linux' ? 'jansson;z;stdc++' : 'jansson;z;iconv;c++',
      'LIBDIR': libdir,
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
    },
    install_dir: get_option('libdir') / 'cmake' / 'pla',
  )
endforeach
