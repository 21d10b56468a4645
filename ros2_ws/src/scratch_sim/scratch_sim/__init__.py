"""The scratching scenario in Gazebo: a seated person, the arm, its sensors and a referee."""
