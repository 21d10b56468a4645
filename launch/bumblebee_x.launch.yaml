# For a running Bumblebee X driver.
launch:
  - arg: {name: serial, description: "The camera's serial number, as it stands in the driver's topics."}
  - include:
      file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml
      arg:
        - {name: image, value: /Bumblebee_X/$(var serial)/rectified_left_image}
        - {name: camera_info, value: /Bumblebee_X/$(var serial)/left_camera_info}
        - {name: depth, value: /Bumblebee_X/$(var serial)/depth_image}
