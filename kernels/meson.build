# Each backend is backend.c and bytes.c, compiled over one vocabulary with that instruction set's
# flags. CMakeLists.txt reads these lists too.
x86_backends = ['scalar', 'sse2', 'avx2', 'avx512']
neon_backends = ['scalar', 'neon']
scalar_flags = ['-fno-tree-vectorize', '-fno-tree-slp-vectorize']
sse2_flags = ['-msse2']
avx2_flags = ['-mavx2', '-mfma', '-mf16c']
avx512_flags = ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mfma']
neon_flags = []
# What the widest backend adds, to compile its integer code again with an integer dot product.
avx512_dot_flags = ['-mavx512vnni']
neon_dot_flags = ['-march=armv8.2-a+dotprod']
template_flags = ['-Wno-psabi', '-fno-trapping-math']
# gcc's first scheduling pass hoists so many loads that the sums spill.
gcc_neon_flags = ['-fno-schedule-insns']
# These let a linker leave out the kernels that a program never calls.
section_flags = ['-ffunction-sections', '-fdata-sections']

backend_names = ['scalar']
dispatch_args = []
if host_machine.cpu_family() == 'x86_64'
  backend_names = x86_backends
  dispatch_args += '-DPLA_HAVE_X86'
elif host_machine.cpu_family() == 'aarch64' and host_machine.endian() == 'little'
  backend_names = neon_backends
  neon_flags += cc.get_id() == 'gcc' ? gcc_neon_flags : []
  dispatch_args += '-DPLA_HAVE_NEON'
endif

simde = dependency('simde', required: false, include_type: 'system')
if backend_names.length() > 1
  # Debian's SIMDe has no pkg-config file.
  cc.has_header('simde/simde-common.h', dependencies: simde, required: true)
  simde_version = []
  foreach part : ['MAJOR', 'MINOR', 'MICRO']
    simde_version += cc.get_define('SIMDE_VERSION_' + part, dependencies: simde,
                                   prefix: '#include <simde/simde-common.h>')
  endforeach
  assert('.'.join(simde_version).version_compare('>= 0.7.2'), 'pla needs SIMDe 0.7.2 or later')
endif

# With a sanitizer's checks in them, the templates take minutes to optimize.
kernel_optimization = {'none': '3', 'thread': '1'}.get(get_option('b_sanitize'), '0')

kernel_parts = [static_library('dispatch', 'dispatch.c',
  c_args: dispatch_args + section_flags,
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
backends = []
foreach name : backend_names
  backends += {'name': name, 'flags': get_variable(name + '_flags')}
  args = get_variable(name + '_flags') + template_flags + ['-DVOCABULARY="isa/@0@.h"'.format(name)]
  backend_args += {name: args + ['-DBACKEND=' + name]}
  kernel_parts += static_library(name, 'backend.c', 'bytes.c',
    c_args: backend_args[name] + section_flags,
    kwargs: backend_settings,
  )
  if is_variable(name + '_dot_flags')
    dot = name + '_dot'
    backend_args += {dot: args + get_variable(dot + '_flags') + ['-DBACKEND=' + dot]}
    kernel_parts += static_library(dot, 'bytes.c',
      c_args: backend_args[dot] + section_flags,
      kwargs: backend_settings,
    )
  endif
endforeach
