launch:
  - include:
      file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml
      arg: [{name: node, value: road_seg_node}]
