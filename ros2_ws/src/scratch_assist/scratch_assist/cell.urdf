<?xml version="1.0"?>
<!--
  The scratching cell: a KUKA LBR iiwa 14 on a pedestal, a sprung tool and a depth camera.
  Lengths, limits and speeds are the arm's published ones; shapes and masses are simple approximations.
  "world" lies on the floor under the seated person's trunk: x ahead, y to their left, z up.
  Shapes must be spheres, or cylinders along their link's z axis.
-->
<robot name="scratch_cell">
  <material name="grey"><color rgba="0.75 0.76 0.78 1"/></material>
  <material name="orange"><color rgba="0.95 0.42 0.05 1"/></material>
  <material name="dark"><color rgba="0.16 0.17 0.19 1"/></material>
  <material name="blue"><color rgba="0.1 0.45 0.9 1"/></material>

  <link name="world"/>

  <!-- 2.0 m high and 1.5 m ahead, looking back and 45 degrees down. -->
  <link name="camera_optical"/>
  <joint name="camera_mount" type="fixed">
    <parent link="world"/><child link="camera_optical"/><origin xyz="1.5 0 2.0" rpy="-2.3562 0 1.5708"/>
  </joint>

  <!-- The base is 1.0 m high, 0.92 m ahead and 0.64 m aside, its axis level and aimed at the lap. -->
  <link name="pedestal">
    <inertial><origin xyz="0 0 0.56"/><mass value="60"/><inertia ixx="0.36" iyy="0.36" izz="0.36" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.56"/><geometry><cylinder radius="0.07" length="1.12"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.56"/><geometry><cylinder radius="0.07" length="1.12"/></geometry></collision>
  </link>
  <joint name="pedestal_mount" type="fixed">
    <parent link="world"/><child link="pedestal"/><origin xyz="0.9706 0.6884 0" rpy="0 0 -2.3791"/>
  </joint>
  <link name="lbr_link_0">
    <inertial><origin xyz="0 0 0.075"/><mass value="5"/><inertia ixx="0.03" iyy="0.03" izz="0.03" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.075"/><geometry><cylinder radius="0.1" length="0.15"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 0.075"/><geometry><cylinder radius="0.1" length="0.15"/></geometry></collision>
  </link>
  <joint name="base_mount" type="fixed">
    <parent link="pedestal"/><child link="lbr_link_0"/><origin xyz="0.07 0 1.0" rpy="0 1.5708 0"/>
  </joint>

  <link name="lbr_link_1">
    <inertial><origin xyz="0 0 0.08"/><mass value="5.8"/><inertia ixx="0.035" iyy="0.035" izz="0.035" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.08"/><geometry><cylinder radius="0.08" length="0.16"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 0.08"/><geometry><cylinder radius="0.08" length="0.16"/></geometry></collision>
  </link>
  <joint name="lbr_A1" type="revolute">
    <parent link="lbr_link_0"/><child link="lbr_link_1"/><origin xyz="0 0 0.1575"/><axis xyz="0 0 1"/>
    <limit lower="-2.967" upper="2.967" velocity="1.4835" effort="320"/>
  </joint>

  <link name="lbr_link_2">
    <inertial><origin xyz="0 0 0.11"/><mass value="6.3"/><inertia ixx="0.038" iyy="0.038" izz="0.038" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.11"/><geometry><cylinder radius="0.072" length="0.19"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 0.11"/><geometry><cylinder radius="0.072" length="0.19"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.095"/></geometry><material name="orange"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.095"/></geometry></collision>
  </link>
  <joint name="lbr_A2" type="revolute">
    <parent link="lbr_link_1"/><child link="lbr_link_2"/><origin xyz="0 0 0.2025"/><axis xyz="0 1 0"/>
    <limit lower="-2.0943" upper="2.0943" velocity="1.4835" effort="320"/>
  </joint>

  <link name="lbr_link_3">
    <inertial><origin xyz="0 0 0.09"/><mass value="3.5"/><inertia ixx="0.021" iyy="0.021" izz="0.021" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.09"/><geometry><cylinder radius="0.07" length="0.18"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 0.09"/><geometry><cylinder radius="0.07" length="0.18"/></geometry></collision>
  </link>
  <joint name="lbr_A3" type="revolute">
    <parent link="lbr_link_2"/><child link="lbr_link_3"/><origin xyz="0 0 0.2045"/><axis xyz="0 0 1"/>
    <limit lower="-2.967" upper="2.967" velocity="1.7453" effort="176"/>
  </joint>

  <link name="lbr_link_4">
    <inertial><origin xyz="0 0 0.1"/><mass value="3.5"/><inertia ixx="0.021" iyy="0.021" izz="0.021" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.1"/><geometry><cylinder radius="0.064" length="0.17"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 0.1"/><geometry><cylinder radius="0.064" length="0.17"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.085"/></geometry><material name="orange"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.085"/></geometry></collision>
  </link>
  <joint name="lbr_A4" type="revolute">
    <parent link="lbr_link_3"/><child link="lbr_link_4"/><origin xyz="0 0 0.2155"/><axis xyz="0 -1 0"/>
    <limit lower="-2.0943" upper="2.0943" velocity="1.3089" effort="176"/>
  </joint>

  <link name="lbr_link_5">
    <inertial><origin xyz="0 0 0.09"/><mass value="3.5"/><inertia ixx="0.021" iyy="0.021" izz="0.021" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.09"/><geometry><cylinder radius="0.06" length="0.18"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 0.09"/><geometry><cylinder radius="0.06" length="0.18"/></geometry></collision>
  </link>
  <joint name="lbr_A5" type="revolute">
    <parent link="lbr_link_4"/><child link="lbr_link_5"/><origin xyz="0 0 0.1845"/><axis xyz="0 0 1"/>
    <limit lower="-2.967" upper="2.967" velocity="2.2689" effort="110"/>
  </joint>

  <link name="lbr_link_6">
    <inertial><origin xyz="0 0 0"/><mass value="1.8"/><inertia ixx="0.011" iyy="0.011" izz="0.011" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.08"/></geometry><material name="orange"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.08"/></geometry></collision>
  </link>
  <joint name="lbr_A6" type="revolute">
    <parent link="lbr_link_5"/><child link="lbr_link_6"/><origin xyz="0 0 0.2155"/><axis xyz="0 1 0"/>
    <limit lower="-2.0943" upper="2.0943" velocity="2.3561" effort="40"/>
  </joint>

  <link name="lbr_link_7">
    <inertial><origin xyz="0 0 0.015"/><mass value="1.2"/><inertia ixx="0.0072" iyy="0.0072" izz="0.0072" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.015"/><geometry><cylinder radius="0.048" length="0.06"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 0.015"/><geometry><cylinder radius="0.048" length="0.06"/></geometry></collision>
  </link>
  <joint name="lbr_A7" type="revolute">
    <parent link="lbr_link_6"/><child link="lbr_link_7"/><origin xyz="0 0 0.081"/><axis xyz="0 0 1"/>
    <limit lower="-3.0543" upper="3.0543" velocity="2.3561" effort="40"/>
  </joint>

  <link name="lbr_link_ee"/>
  <joint name="flange" type="fixed">
    <parent link="lbr_link_7"/><child link="lbr_link_ee"/><origin xyz="0 0 0.045"/>
  </joint>

  <!-- The force sensor measures at this link's origin. The tool is 0.30 m long with its spring at rest. -->
  <link name="tool">
    <inertial><origin xyz="0 0 0.06"/><mass value="0.15"/><inertia ixx="0.0003" iyy="0.0003" izz="0.0003" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.11"/><geometry><cylinder radius="0.012" length="0.16"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.11"/><geometry><cylinder radius="0.012" length="0.16"/></geometry></collision>
    <visual><origin xyz="0 0 0.015"/><geometry><cylinder radius="0.03" length="0.03"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.015"/><geometry><cylinder radius="0.03" length="0.03"/></geometry></collision>
  </link>
  <joint name="force_sensor" type="fixed">
    <parent link="lbr_link_ee"/><child link="tool"/><origin xyz="0 0 0"/>
  </joint>

  <!-- Slides 70 mm into the tool against 150 N/m. Nothing measures that travel, so the joint is fixed here. -->
  <link name="tool_tip">
    <inertial><origin xyz="0 0 -0.012"/><mass value="0.1"/><inertia ixx="0.0002" iyy="0.0002" izz="0.0002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.012"/><geometry><sphere radius="0.012"/></geometry><material name="blue"/></visual>
    <collision><origin xyz="0 0 -0.012"/><geometry><sphere radius="0.012"/></geometry></collision>
    <visual><origin xyz="0 0 -0.067"/><geometry><cylinder radius="0.005" length="0.09"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 -0.067"/><geometry><cylinder radius="0.005" length="0.09"/></geometry></collision>
  </link>
  <joint name="tool_spring" type="fixed">
    <parent link="tool"/><child link="tool_tip"/><origin xyz="0 0 0.3"/>
  </joint>
</robot>
