# The next quarter of a second of motion that the behaviour asks of the guard.
std_msgs/Header header   # stamp: when the first knot is due
uint32 motion            # the same for every segment of one motion, and never used again
float64[] knots_rad      # joint vectors 20 ms apart, one after the other
bool near_skin           # the tool is on its straight way down to the skin, or on it
bool gentle              # on the scalp: back off at half the force
