project('pla', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['buildtype=release', 'c_std=c11', 'cpp_std=c++17', 'warning_level=2',
                    'default_library=both'],
)

cc = meson.get_compiler('c')

# CMakeLists.txt reads the plain lists of flags and sources here, in kernels/ and in src/core/.

# Results are defined bit for bit, so nothing may be fused, reordered or kept in a wider type.
exact_math = ['-fno-fast-math', '-ffp-contract=off', '-fno-math-errno']
i386_math = ['-msse2', '-mfpmath=sse']
if host_machine.cpu_family() == 'x86'
  exact_math += i386_math
elif host_machine.cpu_family() == 's390x'
  # In ISO mode, gcc would otherwise compute floats as doubles here.
  exact_math += cc.get_supported_arguments('-fexcess-precision=fast')
endif
posix_flags = ['-D_POSIX_C_SOURCE=200809L', '-D_DEFAULT_SOURCE', '-D_DARWIN_C_SOURCE']
add_project_arguments(exact_math, posix_flags, '-Wconversion', language: 'c')

# CFLAGS and a parent project's flags follow ours on the command line, but a dependency's follow
# theirs. So every target that computes depends on libm, which repeats the flags.
libm = declare_dependency(
  compile_args: exact_math,
  dependencies: cc.find_library('m', required: false),
)
# Linked with -ffast-math or -Ofast, a library would turn on flush-to-zero in whatever loads it.
exact_link_args = ['-fno-fast-math', '-fno-unsafe-math-optimizations', '-O3']

public_include = include_directories('include')
private_include = include_directories('.', 'src')
threads = dependency('threads')

# Lets what is installed find the libraries in any prefix, and after the prefix has moved.
libdir = get_option('prefix') / get_option('libdir')
if get_option('prefix') == '/usr' or host_machine.system() == 'darwin'
  program_rpath = ''
  library_rpath = ''
else
  relative = get_option('bindir') == 'bin' and not get_option('libdir').startswith('/')
  program_rpath = relative ? '$ORIGIN/..' / get_option('libdir') : libdir
  library_rpath = '$ORIGIN'
endif

# A parent project gets only the libraries, unless it asks for more.
standalone = not meson.is_subproject() or get_option('tests').enabled()

subdir('kernels')
subdir('src')
if get_option('python').enabled()
  subdir('python')
  subdir_done()
endif
subdir('packaging')
if standalone or get_option('bench').enabled()
  subdir('bench')
endif
if standalone
  subdir('tests')
endif
