<?xml version="1.0"?>
<package format="3">
  <name>scratch_sim</name>
  <version>0.1.0</version>
  <description>The scratching scenario in Gazebo: a seated person, the arm, its sensors and a referee.</description>
  <maintainer email="maintainers@upconv.invalid">Upconv maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>control_msgs</exec_depend>
  <exec_depend>flite</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>scratch_assist</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>speech_node</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>upconv</exec_depend>
  <exec_depend>upconv_interfaces</exec_depend>
  <exec_depend>upconv_ros</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
