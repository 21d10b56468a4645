<?xml version="1.0"?>
<package format="3">
  <name>part_seg_node</name>
  <version>0.1.0</version>
  <description>Body parts from a camera: labels, centroids and 3-D surface points.</description>
  <maintainer email="maintainers@upconv.invalid">Upconv maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_yaml</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>upconv</exec_depend>
  <exec_depend>upconv_interfaces</exec_depend>
  <exec_depend>upconv_ros</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
