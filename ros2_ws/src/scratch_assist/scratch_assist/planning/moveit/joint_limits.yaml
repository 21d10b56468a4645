# Positions and speeds come from cell.urdf. The behaviour times every path itself; these figures are its own, for
# other users of this configuration, and a test holds them to scratch_assist/motion.py.
default_velocity_scaling_factor: 0.5
default_acceleration_scaling_factor: 1.0
joint_limits:
  lbr_A1: {has_acceleration_limits: true, max_acceleration: 2.0}
  lbr_A2: {has_acceleration_limits: true, max_acceleration: 2.0}
  lbr_A3: {has_acceleration_limits: true, max_acceleration: 2.0}
  lbr_A4: {has_acceleration_limits: true, max_acceleration: 2.0}
  lbr_A5: {has_acceleration_limits: true, max_acceleration: 2.0}
  lbr_A6: {has_acceleration_limits: true, max_acceleration: 2.0}
  lbr_A7: {has_acceleration_limits: true, max_acceleration: 2.0}
