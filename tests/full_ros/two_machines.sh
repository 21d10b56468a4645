# Inside new user, network and mount namespaces: two_machines.sh SERVER CLIENT
# Runs each command on a machine of its own, joined by a cable and sharing no memory, until the client ends.
set -eu
join() {
  mount -t tmpfs none /dev/shm
  ip link set lo up
  ip address add "$2/24" dev "$1"
  ip link set "$1" up
  ip route add 224.0.0.0/4 dev "$1"
}
export -f join
set -m # so that the server hears SIGINT
ip link add near type veth peer name far
unshare --net --mount bash -ec 'until ip link show far &>/dev/null; do sleep 0.02; done; join far 192.0.2.2; eval "exec $0"' "$1" &
trap 'kill -INT $! && wait $! || true' EXIT
while [[ $(readlink /proc/$!/ns/net) == "$(readlink /proc/self/ns/net)" ]]; do sleep 0.02; done
ip link set far netns $!
join near 192.0.2.1
eval "$2"
