wanted = get_option('bench').require(
  host_machine.system() == 'linux' and pla_io_dep.found(),
  error_message: 'pla-bench needs Linux and libpla-io',
)
bench_deps = []
foreach name : ['benchmark', 'jansson', 'libcpuinfo', 'zlib']
  bench_deps += dependency(name, required: wanted, include_type: 'system')
  if not bench_deps[-1].found()
    subdir_done()
  endif
endforeach
if not add_languages('cpp', required: wanted, native: false)
  subdir_done()
endif

bench_include = include_directories('.')
backend_list = []
backend_flags = []
foreach backend : backends
  backend_list += 'X(@0@)'.format(backend['name'])
  if backend['flags'].length() > 0
    backend_flags += '@0@: @1@'.format(backend['name'], ' '.join(backend['flags']))
  endif
endforeach
bench_args = ['-D_GNU_SOURCE', '-DBACKENDS=' + ' '.join(backend_list)]

# Only flags that shape code are recorded, since others may hold this machine's paths.
flags = ['-O' + get_option('optimization'), '-ffp-contract=off']
foreach flag : get_option('c_args')
  if (flag.startswith('-O') or flag.startswith('-m') or flag.startswith('-f')) and '/' not in flag
    flags += flag
  endif
endforeach
if get_option('b_sanitize') != 'none'
  flags += '-fsanitize=' + get_option('b_sanitize')
endif
facts = configuration_data()
facts.set_quoted('BUILD_COMPILER', cc.get_id() + ' ' + cc.version())
facts.set_quoted('BUILD_FLAGS', '; '.join([' '.join(flags)] + backend_flags))
configure_file(output: 'build_facts.h', configuration: facts)

# Peers and probes are optimized in every kind of build, each with flags of its own.
not_vectorized = ['-fno-tree-vectorize', '-fno-tree-slp-vectorize']
best_shot = cc.get_supported_arguments(
  '-funsafe-math-optimizations', '-ffp-contract=fast', '-funroll-loops',
  '-fvariable-expansion-in-unroller', '--param=max-variable-expansions-in-unroller=3',
)
tuned = [['textbook', 'textbook.c', not_vectorized], ['blas-loop', 'blas_loop.c', []]]
foreach backend : backends
  name = backend['name']
  own = backend['flags'] + ['-DBACKEND=' + name]
  tuned += [
    ['plain-' + name, 'plain.c', own + best_shot + (name == 'scalar' ? not_vectorized : [])],
    ['probes-' + name, 'probes.c', own + not_vectorized + (name == 'scalar' ? ['-DSCALAR'] : [])],
  ]
endforeach
tuned_parts = []
foreach part : tuned
  tuned_parts += static_library(part[0], 'workloads' / part[1],
    c_args: bench_args + part[2],
    include_directories: [public_include, private_include],
    dependencies: bench_deps[1],
    override_options: ['optimization=3', 'b_lto=false'],
  )
endforeach

# All but the commands, so that tests can reach it.
bench_dep = declare_dependency(
  link_with: static_library('harness',
    files(
      'support.c',
      'measure/machine.c', 'measure/session.c', 'measure/shim.cpp', 'measure/workers.c',
      'results/figures.c', 'results/gate.c', 'results/load.c', 'results/overview.c',
      'results/pairing.c', 'results/plots.c', 'results/results.c', 'results/scores.c',
      'results/statistics.c', 'results/summary.c', 'results/table.c',
      'workloads/blas.c', 'workloads/dataset.c', 'workloads/kernel_call.c', 'workloads/kernels.c',
      'workloads/limits.c', 'workloads/memory.c', 'workloads/prediction.c', 'workloads/synthetic.c',
      'workloads/training.c', 'workloads/training_run.c', 'workloads/variants.c',
    ),
    c_args: bench_args,
    link_whole: tuned_parts,
    dependencies: [bench_deps, pla_dep, pla_io_dep, chart_dep],
  ),
  compile_args: '-D_GNU_SOURCE',
  include_directories: bench_include,
  dependencies: [bench_deps, pla_dep, pla_io_dep, chart_dep, cc.find_library('dl', required: false)],
)

pla_bench_exe = executable('pla-bench',
  'main.c', 'commands.c', 'run_command.c', 'compare_command.c', 'report_command.c',
  dependencies: [bench_dep, output_dep],
  install_rpath: program_rpath,
  install: true,
)
install_man('../docs/pla-bench.1')
benchmark('pla-bench', pla_bench_exe, timeout: 600)
