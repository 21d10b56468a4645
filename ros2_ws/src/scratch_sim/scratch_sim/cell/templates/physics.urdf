<?xml version="1.0"?>
<!-- What Gazebo needs beyond the arm's description. -->
<robot name="physics">
  <joint name="tool_spring">
    <axis xyz="0 0 -1"/>
    <limit lower="0" upper="0.07" velocity="10" effort="1000"/>
    <dynamics damping="2"/>
  </joint>
  <gazebo reference="tool_spring"><springStiffness>150</springStiffness><springReference>0</springReference></gazebo>
  <!-- Gazebo ignores a mesh's friction, so the tip carries it. It applies along each of two axes: 0.35 to 0.5 in all. -->
  <gazebo reference="tool_tip"><mu1>0.35</mu1><mu2>0.35</mu2></gazebo>
  <gazebo reference="force_sensor">
    <preserveFixedJoint>true</preserveFixedJoint>
    <sensor name="wrist" type="force_torque">
      <topic>/wrench</topic>
      <update_rate>500</update_rate>
      <force_torque><frame>child</frame><measure_direction>child_to_parent</measure_direction></force_torque>
    </sensor>
  </gazebo>
</robot>
