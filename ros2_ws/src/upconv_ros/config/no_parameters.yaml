# The default params_file. Copy it and add parameters, such as `threads: 2`.
/**:
  ros__parameters:
    autostart: true
