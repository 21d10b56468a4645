"""Fault drills: what goes wrong in each, and how the arm's answer is judged."""
