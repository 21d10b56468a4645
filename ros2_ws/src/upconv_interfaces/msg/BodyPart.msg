# One body part of one person.
string name                    # "left_lower_arm"; sides are the person's own
uint8 person                   # 0 is the person who covers most pixels
float32 confidence             # mean probability over the part's pixels
uint32 area_px
float32[2] centroid_px         # (u, v): the mean pixel, which can lie off a bent part
float32[2] inner_px            # (u, v): a pixel deep inside the part, near the centroid
bool has_surface               # false without depth or calibration
geometry_msgs/Point point      # the surface under inner_px, in the header's frame (m)
geometry_msgs/Vector3 normal   # unit length, out of the body
