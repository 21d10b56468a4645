# The host's sound cards, through ALSA. The demo then waits for your orders.
services:
  demo:
    devices: [/dev/snd]
    group_add: ["${AUDIO_GROUP_ID:-29}"]
    command: [ros2, launch, scratch_assist, demo.launch.py, "microphone:=true"]
