core_sources = files(
  'apply.c',
  'classes.c',
  'crew.c',
  'epochs.c',
  'evaluate.c',
  'feed.c',
  'filter.c',
  'follow.c',
  'generate.c',
  'job.c',
  'matrix.c',
  'mistakes.c',
  'model.c',
  'options.c',
  'parallel.c',
  'plan.c',
  'pocket.c',
  'pocket_count.c',
  'policy.c',
  'pool.c',
  'predict.c',
  'referee.c',
  'repeat.c',
  'run.c',
  'scaling.c',
  'scan.c',
  'screen.c',
  'sequence.c',
  'sieve.c',
  'status.c',
  'trace.c',
  'train.c',
)

# Their loops are short or serial, and the vectorizer only adds branches to them.
serial_sources = files('indicator.c', 'rule.c')

# The tests of the stages link these parts directly, to reach what libpla hides.
pla_parts = kernel_parts
foreach part : [['core', core_sources, []], ['serial', serial_sources, ['-fno-tree-vectorize']]]
  pla_parts += static_library(part[0], part[1],
    c_args: part[2] + ['-DPLA_VERSION="@0@"'.format(meson.project_version())],
    include_directories: [public_include, private_include],
    dependencies: [libm, threads],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach

libpla = library('pla',
  dependencies: [libm, threads],
  link_whole: pla_parts,
  link_args: exact_link_args,
  version: meson.project_version(),
  install: true,
)
pla_dep = declare_dependency(link_with: libpla, include_directories: public_include)
