# For a running Bumblebee X driver.
launch:
  - arg: {name: serial, description: The camera's serial number.}
  - include:
      file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml
      arg:
        - {name: image, value: /Bumblebee_X/serial_$(var serial)/rectified_left_image}
        - {name: camera_info, value: /Bumblebee_X/serial_$(var serial)/left_camera_info}
        - {name: depth, value: /Bumblebee_X/serial_$(var serial)/depth_image}
