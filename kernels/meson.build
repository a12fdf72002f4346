# Each backend is backend.c, compiled over one vocabulary with that instruction set's flags.
backends = [{'name': 'scalar', 'flags': ['-fno-tree-vectorize', '-fno-tree-slp-vectorize']}]
dispatch_args = []
if host_machine.cpu_family() == 'x86_64'
  backends += [
    {'name': 'sse2', 'flags': ['-msse2']},
    {'name': 'avx2', 'flags': ['-mavx2', '-mfma']},
    {'name': 'avx512',
     'flags': ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mfma']},
  ]
  dispatch_args += '-DPLA_HAVE_X86'
elif host_machine.cpu_family() == 'aarch64' and host_machine.endian() == 'little'
  # gcc's first scheduling pass hoists so many loads that the sums spill.
  backends += [{'name': 'neon',
                'flags': cc.get_id() == 'gcc' ? ['-fno-schedule-insns'] : []}]
  dispatch_args += '-DPLA_HAVE_NEON'
endif

simde = dependency('simde', required: false, include_type: 'system')
if backends.length() > 1
  # Debian's SIMDe has no pkg-config file.
  cc.has_header('simde/simde-common.h', dependencies: simde, required: true)
endif

# With a sanitizer's checks in them, the templates take minutes to optimize.
kernel_optimization = {'none': '3', 'thread': '1'}.get(get_option('b_sanitize'), '0')

kernel_parts = [static_library('dispatch', 'dispatch.c',
  c_args: dispatch_args,
  include_directories: public_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)]

# The trainer's templates are compiled for each backend in the same way.
backend_settings = {
  'dependencies': [simde, libm],
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
  # Templates need the optimizer to take shape, and LTO would mix the backends' flags.
  'override_options': ['optimization=' + kernel_optimization, 'b_lto=false'],
}
backend_args = {}
foreach backend : backends
  name = backend['name']
  args = backend['flags'] + cc.get_supported_arguments('-Wno-psabi', '-fno-trapping-math')
  args += ['-DVOCABULARY="isa/@0@.h"'.format(name), '-DBACKEND=' + name]
  backend_args += {name: args}
  kernel_parts += static_library(name, 'backend.c', c_args: args, kwargs: backend_settings)
endforeach
