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

# What the programs share with the library, without its being exported: writing files, and
# splitting the lines of a trace.
output_part = static_library('output',
  'decimal.cpp',
  'draft.c',
  'formats/element.c',
  'formats/record.c',
  'formats/table.c',
  'gzip.c',
  'output.c',
  'source.c',
  'text.c',
  cpp_args: '-fno-exceptions',
  include_directories: [public_include, private_include],
  dependencies: [libm, zlib, iconv],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
output_dep = declare_dependency(
  link_with: output_part,
  include_directories: [public_include, private_include],
  dependencies: [libm, zlib, iconv, cxx_library],
)

io_dependencies = [libm, jansson, zlib, iconv, threads, cxx_library]
io_parts = [output_part, static_library('io',
  'columns/append.c',
  'columns/batches.c',
  'columns/doubts.c',
  'columns/frame.c',
  'columns/gather.c',
  'columns/label_check.c',
  'columns/match.c',
  'columns/pieces.c',
  'columns/plan.c',
  'columns/profile.c',
  'columns/rules.c',
  'dataset.c',
  'dictionary.c',
  'distinct.c',
  'document.c',
  'features/encode.c',
  'features/indexes.c',
  'formats/arff.c',
  'formats/array.c',
  'formats/delimited.c',
  'formats/detect.c',
  'formats/dialect.c',
  'formats/heading.c',
  'formats/idx.c',
  'formats/libsvm.c',
  'formats/npy.c',
  'formats/sample.c',
  'input.c',
  'joining.c',
  'labels.c',
  'labels_file.c',
  'model_load.c',
  'model_save.c',
  'number.c',
  'passes.c',
  'reader.c',
  'rows.c',
  'schema.c',
  'shards/shards.c',
  'shards/summary.c',
  'spool.c',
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
