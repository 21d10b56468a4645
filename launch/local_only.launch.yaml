# For your own launch files: the nodes after this talk on this machine only, whatever UPCONV_NETWORK says.
launch:
  - include:
      file: $(find-pkg-share upconv_ros)/launch/environment.launch.yaml
      arg: [{name: network, value: local}]
