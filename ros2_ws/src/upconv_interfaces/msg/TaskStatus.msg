std_msgs/Header header
string phase     # starting, listening, asking, looking, planning, approaching, scratching or withdrawing
string part      # of the present or last order
string planner   # the back end that answered last
string outcome   # of the last order, once it is over: success, segmentation_failed, motion_failed or declined
string reason    # why it did not succeed, or what "starting" waits for
