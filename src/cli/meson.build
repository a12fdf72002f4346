cli_option = get_option('cli').require(pla_io_dep.found(), error_message: 'it needs libpla-io')
if not cli_option.allowed()
  subdir_done()
endif

# The tests link these too.
machine_sources = files('cgroup.c', 'machine.c', 'signals.c')

pla_exe = executable('pla', machine_sources,
  'backends.c', 'border.c', 'eval.c', 'facts.c', 'files.c', 'frame.c', 'generate.c', 'main.c',
  'measure.c', 'notes.c', 'option_table.c', 'options.c', 'plane.c', 'plot.c', 'plot_boundary.c',
  'plot_margins.c',
  'plot_trace.c', 'plot_updates.c', 'points.c', 'predict.c', 'print.c', 'progress.c', 'rows.c',
  'scored.c', 'selection.c', 'spread.c', 'trace_read.c', 'trace_write.c', 'train.c',
  'train_report.c',
  dependencies: [pla_dep, pla_io_dep, output_dep, chart_dep, dependency('jansson')],
  link_args: exact_link_args,
  install: true,
  install_rpath: program_rpath,
)
install_man('../../docs/pla.1')
