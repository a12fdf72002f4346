python = import('python').find_installation()

python.extension_module('_native',
  'native/arrays.c', 'native/call.c', 'native/kernels.c', 'native/model.c', 'native/module.c',
  'native/signs.c', 'native/sorting.c', 'native/training.c',
  include_directories: public_include,
  dependencies: [python.dependency(include_type: 'system'), libm, threads],
  link_whole: pla_parts,
  link_args: exact_link_args + cc.get_supported_link_arguments('-Wl,-Bsymbolic'),
  gnu_symbol_visibility: 'hidden',
  subdir: 'pla',
  install: true,
)

python.install_sources(
  'pla/__init__.py', 'pla/_classifier.py', 'pla/_files.py', 'pla/_kernels.py', 'pla/_labels.py',
  'pla/_native.pyi', 'pla/_options.py', 'pla/_perceptron.py', 'pla/_rows.py', 'pla/_weights.py',
  'pla/py.typed',
  pure: false,
  subdir: 'pla',
)
