# An application that embeds pla. The checks copy train.c beside this file.
project('parent', 'c', default_options: ['c_std=gnu17'])

add_global_arguments(get_option('flags'), language: 'c')
add_global_link_arguments(get_option('flags'), language: 'c')

pla = dependency('pla', version: '>= 1.0')
executable('train', 'train.c', dependencies: pla)
