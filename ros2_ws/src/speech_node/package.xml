<?xml version="1.0"?>
<package format="3">
  <name>speech_node</name>
  <version>0.1.0</version>
  <description>Spoken orders and the stop word, on pocketsphinx.</description>
  <maintainer email="maintainers@upconv.invalid">Upconv maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- pocketsphinx 5.1.1, sounddevice, soundfile and soxr come from pip. -->
  <exec_depend>flite</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_yaml</exec_depend>
  <exec_depend>portaudio19-dev</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-soundfile</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>upconv</exec_depend>
  <exec_depend>upconv_interfaces</exec_depend>
  <exec_depend>upconv_ros</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
