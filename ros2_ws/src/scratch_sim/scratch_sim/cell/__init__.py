"""The simulated cell: its world in Gazebo, its sensors and its controller."""
