"""Stand-in for robot_state_publisher: a URDF's revolute, continuous, prismatic and fixed joints as transforms."""
