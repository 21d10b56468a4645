# Every body part found in one image, with that image's stamp and frame.
std_msgs/Header header
BodyPart[] parts
