"""Under default settings nothing leaves the machine. Each library is first shown to leak without them."""

import os
import sys

import pytest

ROS = """
import rclpy, std_msgs.msg
rclpy.init()
node, heard = rclpy.create_node("talker"), []
node.create_subscription(std_msgs.msg.Empty, "chatter", heard.append, 1)
publisher = node.create_publisher(std_msgs.msg.Empty, "chatter", 1)
node.create_timer(0.1, lambda: publisher.publish(std_msgs.msg.Empty()))
while len(heard) < 4:
    rclpy.spin_once(node)
"""
GAZEBO = """
import time, gz.transport
from gz.msgs.empty_pb2 import Empty
node, heard = gz.transport.Node(), []
node.subscribe(Empty, "/chatter", heard.append)
publisher = node.advertise("/chatter", Empty)
while len(heard) < 4:
    publisher.publish(Empty())
    time.sleep(0.1)
"""


@pytest.mark.parametrize(
    ("script", "setting"), [(ROS, "FASTRTPS_DEFAULT_PROFILES_FILE"), (GAZEBO, "GZ_IP")], ids=["ros", "gazebo"]
)
def test_discovery_stays_on_this_machine(watch_network, root, script, setting):
    without = {name: value for name, value in os.environ.items() if name != setting}
    assert any("239.255." in packet for packet in watch_network(sys.executable, "-c", script, env=without).packets)

    sourced_ros = without | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
    result = watch_network(root / "run", "python", "-c", script, env=sourced_ros)
    assert (result.returncode, result.packets) == (0, []), result.stderr


def test_a_name_lookup_like_a_telemetry_client_s_is_noticed(watch_network):
    lookup = "import socket; socket.getaddrinfo('telemetry.invalid', 443)"
    result = watch_network(sys.executable, "-c", lookup, env=os.environ | {"RES_OPTIONS": "timeout:1 attempts:1"})
    assert any(packet.endswith(":53") for packet in result.packets)


def test_a_launch_with_inference_sends_nothing_and_stores_no_device_id(watch_network, root, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    replay = "launch", "road_seg_node", "kitti_replay.launch.py", "rate:=10"
    result = watch_network(root / "run", *replay, env=os.environ | {"HOME": str(home)})
    assert (result.returncode, result.packets) == (0, []), result.stdout
    assert "Segmented 30 of 30 frames" in result.stdout
    assert {path.name for path in home.iterdir()} <= {".ros"}


def test_a_driver_with_default_settings_on_this_machine_is_still_heard(watch_network):
    both = """
import os, subprocess, sys
driver = "import time\\n" + sys.argv[1].replace("len(heard) < 4", "True")
defaults = {k: v for k, v in os.environ.items() if not k.startswith(("FASTRTPS", "ROS_AUTOMATIC"))}
process = subprocess.Popen([sys.executable, "-c", driver], env=defaults)
try:
    exec(sys.argv[1].replace("publisher.publish(std_msgs.msg.Empty())", "None"))
    print("heard", len(heard))
finally:
    process.kill()
"""
    assert watch_network(sys.executable, "-c", both, ROS, timeout=120).stdout == "heard 4\n"
