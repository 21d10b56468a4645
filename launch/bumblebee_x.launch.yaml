# For a running Bumblebee X driver.
launch:
  - arg: {name: serial, default: "", description: "The camera's serial number; empty for a driver whose topics have none."}
  - let: {name: camera, value: "/Bumblebee_X$(if $(not-equals x$(var serial) x) /serial_$(var serial))"}
  - include:
      file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml
      arg:
        - {name: image, value: $(var camera)/rectified_left_image}
        - {name: camera_info, value: $(var camera)/left_camera_info}
        - {name: depth, value: $(var camera)/depth_image}
