"""The safety figures. They are constants, not settings, so that no configuration can loosen them."""

from math import radians

SPRING_N_PER_M = 150.0
TILT_RAD = radians(25)
"""Of the tool from the skin's normal, anywhere in a stroke."""

AIM_N = 2.5
BAND_N = (1.0, 4.0)
AIMS_N = (1.5, 3.5)
"""What a person may choose as the aim."""
BACK_OFF_N = 5.0
SNAG_SIDEWAYS_N = 3.0
SNAG_PULL_N = 1.0
JERK_N, JERK_S = 0.8, 0.04
"""On the skin, a press that rises by this much in this time is a limb jerking into the tool."""
BUMP_N = 2.0
"""Away from the skin, any force that the tool's own inertia cannot explain."""
SCALP_SHARE = 0.5
"""Of the aim, the band and the force at which to back off."""

FREE_SPEED_M_S = 0.25
NEAR_SPEED_M_S, NEAR_M = 0.1, 0.15
LANDING_SPEED_M_S, LANDING_M = 0.02, 0.03

LINK_CLEARANCE_M = 0.03
TOOL_CLEARANCE_M = 0.015
HEAD_CLEARANCE_M = 0.10
BYSTANDER_CLEARANCE_M = 0.10
FACE_CLEARANCE_M = 0.15
"""For the arm's links while the tool is on the scalp."""

KNOT_S = 0.02
"""The time between the joint vectors of any motion."""
HORIZON_KNOTS = 12
"""How much intended motion one goal holds: 240 ms."""
RENEW_KNOTS = 4
"""How often a goal is replaced: every 80 ms."""
