subdir('core')
subdir('io')
subdir('chart')
if standalone or get_option('cli').enabled()
  subdir('cli')
endif
