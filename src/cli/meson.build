cli_option = get_option('cli').require(pla_io_dep.found(), error_message: 'it needs libpla-io')
if not cli_option.allowed()
  subdir_done()
endif

# The tests link these too.
machine_sources = files('cgroup.c', 'machine.c', 'signals.c')

command_dependencies = [pla_dep, pla_io_dep, output_dep, chart_dep, jansson]
command_parts = static_library('command', machine_sources,
  'backends.c', 'eval.c', 'facts.c', 'files.c', 'generate.c', 'main.c', 'notes.c', 'option_table.c',
  'options.c', 'predict.c', 'print.c', 'progress.c', 'rows.c',
  'plot/border.c', 'plot/boundary.c', 'plot/curves.c', 'plot/frame.c', 'plot/margins.c',
  'plot/plane.c', 'plot/plot.c', 'plot/points.c', 'plot/scored.c', 'plot/trace_read.c',
  'plot/updates.c',
  'train/measure.c', 'train/mixing.c', 'train/report.c', 'train/selection.c', 'train/spread.c',
  'train/trace.c', 'train/train.c',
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
