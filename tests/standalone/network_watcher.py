"""Inside a new network namespace: REPORT COMMAND...

Makes an interface with a default route that leads nowhere, runs the command, and lists the IPv4 packets sent there.
Name look-ups count too, even where the resolver is on loopback.
"""

import ctypes
import json
import select
import signal
import socket
import subprocess
import sys
from pathlib import Path

NETWORK = """link set lo up
link add outside type veth peer name nowhere
link set outside arp off up
link set nowhere up
address add 192.0.2.2/24 dev outside
route add default via 192.0.2.1
"""
EVERY_PROTOCOL, IPV4, UDP, DNS_PORT = 3, 0x0800, 17, 53
PR_SET_PDEATHSIG = 1


def describe(packet, interface):
    port = int.from_bytes(packet[4 * (packet[0] & 15) :][2:4])
    if interface == "outside" or (packet[9] == UDP and port == DNS_PORT):
        return f"protocol {packet[9]} to {socket.inet_ntoa(packet[16:20])}:{port}"


def main(report, *command):
    subprocess.run(["ip", "-batch", "-"], input=NETWORK, text=True, check=True)
    taps = [socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM) for _ in range(2)]
    for tap, interface in zip(taps, ("outside", "lo"), strict=True):  # one each, so that a busy loopback drowns nothing
        tap.bind((interface, EVERY_PROTOCOL))
    prctl = ctypes.CDLL(None).prctl
    process = subprocess.Popen(command, preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGINT))
    packets = []
    while True:
        ended = process.poll() is not None
        ready = select.select(taps, [], [], 0.1)[0]
        if ended and not ready:
            break
        for tap in ready:
            packet, (interface, protocol, *_) = tap.recvfrom(128)
            if protocol == IPV4 and (line := describe(packet, interface)):
                packets.append(line)
    Path(report).write_text(json.dumps(packets))
    return process.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
