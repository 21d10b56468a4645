std_msgs/Header header
string state      # waiting, ready, moving, withdrawing or holding
bool latched      # needs a reset
uint16 error_code   # a constant of the Scratch action's result
string reason     # why it waits, or why the last motion was cut short
uint32 motion     # the last motion that it was asked for
float64[] q_rad   # the measured joint angles
float64 force_n   # size of the force on the tool, without the tool's weight
float64 press_n   # the part of it that pushes the tip into the tool
