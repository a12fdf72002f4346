test('emulated worker', executable('worker', 'worker.c', dependencies: [test_support, pla_dep]),
  env: test_env,
  suite: 'portable',
)
