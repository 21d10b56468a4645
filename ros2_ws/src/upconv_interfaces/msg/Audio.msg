# A block of sound, stamped at its first sample.
std_msgs/Header header
uint32 sample_rate_hz
uint8 channels
float32[] samples   # interleaved, -1 to 1
