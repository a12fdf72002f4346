# libFuzzer targets, built on request: see "Fuzzing" in docs/formats.md.
if not pla_io_dep.found() or cc.get_id() != 'clang'
  subdir_done()
endif

foreach name : ['delimited', 'arff', 'libsvm', 'npy', 'idx', 'model']
  executable('fuzz-' + name, 'fuzz.c', name + '.c',
    dependencies: [pla_dep, io_dependencies],
    link_with: io_parts,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
