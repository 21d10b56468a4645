<?xml version="1.0"?>
<package format="3">
  <name>upconv_tests</name>
  <version>0.1.0</version>
  <description>Recorded bags, and launch tests that play them to the nodes.</description>
  <maintainer email="maintainers@upconv.invalid">Upconv maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>part_seg_node</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>road_seg_node</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>scratch_assist</exec_depend>
  <exec_depend>scratch_sim</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>speech_node</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>tf2_ros_py</exec_depend>
  <exec_depend>upconv</exec_depend>
  <exec_depend>upconv_interfaces</exec_depend>
  <exec_depend>upconv_ros</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <test_depend>cv_bridge</test_depend>
  <test_depend>launch</test_depend>
  <test_depend>launch_testing</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>ros2bag</test_depend>
  <test_depend>rosbag2_storage_mcap</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
