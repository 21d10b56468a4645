<?xml version="1.0"?>
<package format="3">
  <name>control_msgs</name>
  <version>0.1.0</version>
  <description>Stand-in for the FollowJointTrajectory action.</description>
  <maintainer email="maintainers@upconv.invalid">Upconv maintainers</maintainer>
  <license>Apache-2.0</license>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
