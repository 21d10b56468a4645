# The config of a real cell. Copy it, edit it, and pass the copy as config:=FILE. See docs/hardware.md.
version: 1

trajectory_action: /lbr/joint_trajectory_controller/follow_joint_trajectory
joint_states: /lbr/joint_states
wrench: /lbr/wrist/wrench  # from a wrist sensor; the iiwa's own estimate reads 2 N low

tool_mass_kg: 0.25  # all that hangs on the sensor
sensor_yaw_deg: 0  # of the sensor's x axis from the flange's, about their common z axis

# The camera's optical frame (x right, y down, z forward) in the world frame, turned about fixed x, y and z.
camera_xyz_m: [1.5, 0, 2.0]
camera_rpy_deg: [-135, 0, 90]
