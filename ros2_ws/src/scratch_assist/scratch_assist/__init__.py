"""An arm that scratches an itch: behaviour, guard, planner and the arm's description."""
