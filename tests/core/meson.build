oracle = static_library('oracle', '../support/oracle.c', '../support/problems.c',
  include_directories: [public_include, private_include],
)
with_oracle = declare_dependency(
  link_with: [oracle] + pla_parts,
  include_directories: [public_include, private_include, include_directories('../support')],
  dependencies: [libm, threads],
)

foreach name : ['combinations']
  test(name, executable(name, name + '.c', dependencies: [test_support, with_oracle]),
    env: test_env, suite: 'core', timeout: 600)
endforeach
