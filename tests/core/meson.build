oracle = static_library('oracle', '../support/oracle.c', '../support/policies.c',
  '../support/problems.c',
  include_directories: [public_include, private_include],
  dependencies: libm,
)
with_oracle = declare_dependency(
  link_with: [oracle] + pla_parts,
  link_args: exact_link_args,
  include_directories: [public_include, private_include, include_directories('../support')],
  dependencies: [libm, threads],
)

# `portable` is what also runs on emulated CPUs.
suites = {
  'kernels': ['core', 'portable'],
  'rule': ['core', 'portable'],
  'bounds': ['core', 'portable'],
  'combinations': 'core',
  'large': 'core',
  'layouts': 'core',
  'library': 'core',
  'online': 'core',
  'selection': 'core',
  'stages': 'core',
  'theorem': 'core',
}
# Reading 8 GiB through a sanitizer's checks takes minutes.
if get_option('b_sanitize') == 'none'
  suites += {'long_vectors': 'core'}
endif
foreach name, suite : suites
  test(name, executable(name, name + '.c', dependencies: [test_support, with_oracle]),
    env: test_env, suite: suite, timeout: 600)
endforeach

wrap_allocation = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free'
if cc.has_link_argument(wrap_allocation)
  test('memory',
    executable('memory', 'memory.c', link_args: wrap_allocation,
      dependencies: [test_support, with_oracle]),
    env: test_env, suite: 'core', timeout: 600)
endif

foreach name, suite : {'fingerprint': ['core', 'portable'], 'threads': 'threads'}
  test(name, executable(name, name + '.c', dependencies: with_oracle),
    env: test_env, suite: suite, timeout: 600)
endforeach
