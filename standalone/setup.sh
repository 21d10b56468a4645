# The set-up steps of ./run. All that they make lies in .pixi/; delete that folder to start afresh.

state=$root/.pixi
environment=$state/envs/default
workspace=$state/workspace

# step NAME INPUTS MESSAGE COMMAND...: runs COMMAND unless it has already succeeded with the same INPUTS.
# The stamp is written last, so an interrupted step runs again. Concurrent callers wait for each other.
step() {
  local stamp=$state/stamps/$1 inputs="$root $2" message=$3
  shift 3
  [[ -f $stamp && $(<"$stamp") == "$inputs" ]] && return
  mkdir -p "$state/stamps"
  (
    flock --nonblock 9 || { echo "[setup] Waiting for another ./run to finish setting up" && flock 9; }
    [[ -f $stamp && $(<"$stamp") == "$inputs" ]] && exit
    rm -f "$stamp"
    [[ -z $message ]] || echo "[setup] $message"
    "$@" </dev/null || fail "[setup] That failed, for the reason above. Run the same command again to go on from here."
    echo "$inputs" >"$stamp"
  ) >&2 9>"$state/setup.lock"
}

checksum() { find "$@" -type f -print0 | sort -z | xargs -0 cksum | cksum; }

check_machine() {
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "./run needs Linux on x86-64; on $(uname -sm), use a ROS 2 Jazzy installation."
  printf '%s\n' "glibc 2.34" "$(getconf GNU_LIBC_VERSION 2>/dev/null)" | sort -CV ||
    fail "./run needs glibc 2.34 or later; use Ubuntu 22.04, Debian 12, RHEL 9 or something newer."
  type -P flock >/dev/null || fail "./run needs flock; install your distribution's util-linux package."
  [[ $root != *[[:space:]:\;\$\#\'\"\(\)]* ]] ||
    fail "The build tools cannot work in '$root'; move Upconv to a path without spaces, quotes or any of :;\$#()."
  [[ -w $root ]] || fail "./run keeps its environment in $root; clone Upconv into a folder that you can write to."
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null ||
    fail "./run needs Python 3.9 or later; install your distribution's python3 package."
  python3 -c 'import pip' 2>/dev/null || python3 -c 'import ensurepip' 2>/dev/null ||
    fail "./run needs Python's pip; install your distribution's python3-pip package."
}

install_environment() {
  # openvino-telemetry reports every import of OpenVINO, which works without it.
  PIXI_TLS_ROOT_CERTS=system "$state/pixi/bin/pixi" install --manifest-path "$root/pixi.toml" --skip openvino-telemetry &&
    "$environment/bin/python" "$root/standalone/repair_wheels.py"
}

build_messages() {
  local name=${1##*/}
  rm -rf "$workspace/build/$name"
  mkdir -p "$workspace"
  CC=$environment/bin/cc CXX=$environment/bin/c++ CMAKE_PREFIX_PATH=$environment \
    colcon --log-base /dev/null build --paths "$1" --build-base "$workspace/build" --install-base "$workspace/messages" \
    --merge-install --cmake-args -DBUILD_TESTING=OFF -DPython3_EXECUTABLE="$environment/bin/python" \
    >"$workspace/$name.log" 2>&1 || { tail -n 30 "$workspace/$name.log" && false; }
}

# A killed process leaves its shared memory behind: 64 MB of Fast DDS's, for which a live one holds a lock on NAME_el,
# and a note of OpenMP's that is named after its process id.
free_shared_memory() {
  local name
  for name in $(find /dev/shm -maxdepth 1 -uid "$UID" -mmin +0.05 -printf '%f\n' 2>/dev/null); do
    if [[ $name =~ ^(fastrtps_.*)_el$ ]]; then
      flock --nonblock "/dev/shm/$name" rm -f /dev/shm/{"${BASH_REMATCH[1]}"{,_el},"sem.${BASH_REMATCH[1]}_mutex"} || true
    elif [[ $name =~ ^__KMP_REGISTERED_LIB_([0-9]+)_ && ! -d /proc/${BASH_REMATCH[1]} ]]; then
      rm -f "/dev/shm/$name"
    fi
  done
}

# Two simulations in one ROS domain would drive each other's arms. The lock lasts as long as this process.
claim_domain() {
  for ROS_DOMAIN_ID in {0..19}; do
    export ROS_DOMAIN_ID
    exec 8>>"/dev/shm/upconv_${UID}_domain_$ROS_DOMAIN_ID"
    flock --nonblock 8 && return
  done
  fail "Twenty simulations are running already; wait for one to end."
}

set_up() {
  unset PYTHONPATH PYTHONHOME LD_LIBRARY_PATH # a sourced ROS installation must not mix with ours
  grep -qsxF "$root " "$state/stamps/place" || check_machine
  step place "" "" rm -rf "$state"/{envs,pixi,workspace} "$state"/stamps/* # an environment does not survive a move
  step pixi "$(checksum "$root/standalone/get_pixi.py")" "Getting pixi, the package manager" \
    python3 "$root/standalone/get_pixi.py" "$state/pixi"
  step environment "$(checksum "$root/pixi.toml")" \
    "Installing ROS 2, Gazebo and the libraries into .pixi/ (8 GB, a few minutes the first time)" install_environment
  source "$root/standalone/environment.sh"
  local package
  for package in "$root"/{standalone/messages,ros2_ws/src}/*/CMakeLists.txt; do
    package=${package%/*}
    step "${package##*/}" "$(checksum "$package") $(grep ^ros-jazzy-rclpy "$root/pixi.toml")" \
      "Building the messages of ${package##*/}" build_messages "$package"
  done
  # Links follow edits by themselves, so only a changed setup.py or a new or deleted file matters.
  step links "$(checksum "$root"/{standalone,ros2_ws/src}/*/setup.py "$root/standalone/link_packages.py" 2>/dev/null
    find "$root"/{ros2_ws/src,launch,models} -name __pycache__ -prune -o -type f -print 2>/dev/null | sort | cksum)" \
    "" python "$root/standalone/link_packages.py" "$workspace/packages" "${packages[@]}"
  free_shared_memory
}

set_up_people() {
  local module=$root/ros2_ws/src/scratch_sim/scratch_sim/prepare.py
  step people "$HOME $(checksum "$module") $(grep ^anny "$root/pixi.toml")" \
    "Preparing the body model (about a minute, once)" python -m scratch_sim.prepare
}
