std_msgs/Header header
string phase     # starting, listening, asking, looking, planning, approaching, scratching or withdrawing
string part      # of the present or last order
string planner   # the back end of the planning service
float64 planning_s   # what finding and checking the route took, on the steady clock
string outcome   # of the last order, once it is over: success, segmentation_failed, motion_failed or declined
uint16 error_code   # a constant of the Scratch action's result
string reason    # why it did not succeed, or what "starting" waits for
