subdir('core')
subdir('io')
subdir('chart')
subdir('cli')
