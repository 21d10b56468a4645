<?xml version="1.0"?>
<package format="3">
  <name>upconv</name>
  <version>0.1.0</version>
  <description>Up-convolutional segmentation networks: inference, training and scoring, without ROS.</description>
  <maintainer email="maintainers@upconv.invalid">Upconv maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- OpenVINO and rosbags come from pip; the repository's pyproject.toml lists them and what training needs. -->
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
