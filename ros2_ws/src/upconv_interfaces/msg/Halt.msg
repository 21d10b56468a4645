# Ends the arm's motion.
string kind     # "stop": back out. "fault": back out and latch. "hold": stay in place and latch
uint16 error_code   # a constant of the Scratch action's result
string reason   # empty when the scratch is simply over
