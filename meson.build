project('pla', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['buildtype=release', 'c_std=c11', 'cpp_std=c++17', 'warning_level=2',
                    'default_library=both'],
)

cc = meson.get_compiler('c')

# Results are defined bit for bit, so nothing may be fused or reordered, whatever flags a parent
# project or a packager brings.
add_project_arguments('-fno-fast-math', '-ffp-contract=off', '-fno-math-errno', '-Wconversion',
                      '-D_POSIX_C_SOURCE=200809L', '-D_DEFAULT_SOURCE', '-D_DARWIN_C_SOURCE',
                      language: 'c')

public_include = include_directories('include')
private_include = include_directories('.', 'src')
libm = cc.find_library('m', required: false)
threads = dependency('threads')

subdir('kernels')
subdir('src')
subdir('bench')
subdir('tests')
