cli_option = get_option('cli').require(pla_io_dep.found(), error_message: 'it needs libpla-io')
if not cli_option.allowed()
  subdir_done()
endif

# The tests link these too.
machine_sources = files('cgroup.c', 'machine.c', 'signals.c')

command_dependencies = [pla_dep, pla_io_dep, output_dep, chart_dep, jansson]
command_parts = static_library('command', machine_sources,
  'backends.c', 'border.c', 'eval.c', 'facts.c', 'files.c', 'frame.c', 'generate.c', 'main.c',
  'measure.c', 'mixing.c', 'notes.c', 'option_table.c', 'options.c', 'plane.c', 'plot.c',
  'plot_boundary.c', 'plot_margins.c', 'plot_trace.c', 'plot_updates.c', 'points.c', 'predict.c',
  'print.c', 'progress.c', 'rows.c', 'scored.c', 'selection.c', 'spread.c', 'trace_read.c',
  'trace_write.c', 'train.c', 'train_report.c',
  dependencies: command_dependencies,
)
command = {
  'link_whole': command_parts,
  'link_args': exact_link_args,
  'install': true,
  'install_rpath': program_rpath,
}
pla_exe = executable('pla', 'cluster_alone.c', dependencies: command_dependencies, kwargs: command)
install_man('../../docs/pla.1')

mpi = dependency('ompi-c', 'mpich', required: get_option('mpi'), include_type: 'system')
if mpi.found()
  pla_mpi_exe = executable('pla-mpi', 'cluster_mpi.c',
    dependencies: [command_dependencies, mpi],
    kwargs: command,
  )
endif
