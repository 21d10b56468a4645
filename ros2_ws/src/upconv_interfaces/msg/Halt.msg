# Ends the arm's motion.
string kind     # "stop": back out. "fault": back out and latch. "hold": stay in place and latch
string reason   # empty when the scratch is simply over
