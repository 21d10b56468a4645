# Something that the person asked for, by voice or by any other means.
std_msgs/Header header
string command   # scratch, stop, yes, no, help, again, higher, lower, harder or softer
string part      # for scratch: "left_hand"
bool sure        # an order that is not sure is read back and needs a yes
