"""Recorded bags, and what the nodes must make of them. launch_testing and ./run test both run these checks."""
