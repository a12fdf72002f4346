pla_io_dep = dependency('', required: false)
output_dep = dependency('', required: false)

io = get_option('io')
if io.disabled() or not add_languages('cpp', native: false, required: io)
  subdir_done()
endif
cxx = meson.get_compiler('cpp')
jansson = dependency('jansson', version: '>= 2.11', required: io)
zlib = dependency('zlib', required: io)
iconv = dependency('iconv', required: io)
has_fast_float = cxx.has_header('fast_float/fast_float.h', required: io)
if not (jansson.found() and zlib.found() and iconv.found() and has_fast_float)
  subdir_done()
endif
# std::to_chars is in the C++ library, which a C program that links statically must be told of.
cxx_library = cxx.find_library(host_machine.system() == 'linux' ? 'stdc++' : 'c++', required: false)

# What the programs share with the library, without its being exported.
output_part = static_library('output', 'decimal.cpp', 'draft.c', 'gzip.c', 'output.c',
  cpp_args: '-fno-exceptions',
  include_directories: [public_include, private_include],
  dependencies: [libm, zlib],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
output_dep = declare_dependency(
  link_with: output_part,
  include_directories: [public_include, private_include],
  dependencies: [libm, zlib, cxx_library],
)

io_dependencies = [libm, jansson, zlib, iconv, cxx_library]
io_parts = [output_part, static_library('io',
  'array.c',
  'dataset.c',
  'delimited.c',
  'dictionary.c',
  'document.c',
  'element.c',
  'heading.c',
  'idx.c',
  'input.c',
  'labels.c',
  'labels_file.c',
  'libsvm.c',
  'model_load.c',
  'model_save.c',
  'npy.c',
  'number.c',
  'reader.c',
  'record.c',
  'roles.c',
  'rows.c',
  'sample.c',
  'schema.c',
  'source.c',
  'suspect.c',
  'text.c',
  'widen.c',
  include_directories: [public_include, private_include],
  dependencies: io_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)]

libpla_io = library('pla-io',
  dependencies: io_dependencies,
  link_with: libpla,
  link_whole: io_parts,
  link_args: exact_link_args,
  version: meson.project_version(),
  install: true,
  install_rpath: library_rpath,
)
pla_io_dep = declare_dependency(link_with: libpla_io, dependencies: pla_dep)
