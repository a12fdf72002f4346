core_sources = files(
  'base/monitor.c',
  'base/options.c',
  'base/parallel.c',
  'base/pool.c',
  'base/runs.c',
  'base/status.c',
  'data/classes.c',
  'data/copies.c',
  'data/matrix.c',
  'data/order.c',
  'data/packed.c',
  'data/scaling.c',
  'data/sequence.c',
  'data/source.c',
  'data/split.c',
  'data/support.c',
  'large/checkpoint.c',
  'large/mix.c',
  'large/rows.c',
  'large/stream.c',
  'large/survey.c',
  'model/apply.c',
  'model/columns.c',
  'model/evaluate.c',
  'model/generate.c',
  'model/metrics.c',
  'model/model.c',
  'model/parts.c',
  'model/predict.c',
  'scan/anchor.c',
  'scan/estimator.c',
  'scan/filter.c',
  'scan/joint.c',
  'scan/judge.c',
  'scan/policy.c',
  'scan/replay.c',
  'scan/scanner.c',
  'scan/screen.c',
  'scan/screened.c',
  'scan/shrinkage.c',
  'simd/dispatch.c',
  'select/holdout.c',
  'select/repeat.c',
  'select/tune.c',
  'select/validate.c',
  'train/early.c',
  'train/fed.c',
  'train/job.c',
  'train/pass.c',
  'train/pocket.c',
  'train/schedule.c',
  'train/task.c',
  'train/trace.c',
  'train/train.c',
  'train/trainer.c',
  'train/update.c',
)

# These hold the rule's own loops, which are short or serial. The vectorizer only adds branches.
serial_sources = files('model/winner.c', 'scan/exact.c', 'scan/lanes.c', 'scan/penalty.c',
  'scan/updates.c')
serial_flags = ['-fno-tree-vectorize']

# The tests of the stages link these parts directly, to reach what libpla hides.
pla_parts = kernel_parts
foreach part : [['core', core_sources, []], ['serial', serial_sources, serial_flags]]
  pla_parts += static_library(part[0], part[1],
    c_args: part[2] + dispatch_args + ['-DPLA_VERSION="@0@"'.format(meson.project_version())],
    include_directories: [public_include, private_include],
    dependencies: [libm, threads],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach
foreach name, args : backend_args
  if name == 'neon_dot'
    continue
  endif
  sources = name.endswith('_dot') ? [] : ['simd/backend.c']
  pla_parts += static_library('simd-' + name, sources, 'simd/integer_scans.c',
    c_args: args,
    include_directories: [public_include, private_include],
    kwargs: backend_settings,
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
