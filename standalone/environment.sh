# The variables that every command of ./run gets. Also lists the Python `packages` and their `sources`.

export CONDA_PREFIX=$environment
set +u
for script in "$environment"/etc/conda/activate.d/*.sh; do source "$script"; done
set -u

packages=() sources=("$root"/standalone/{launch_runner,tf2_ros,*.py})
PYTHONPATH=$root/standalone:$workspace/messages/lib/python3.11/site-packages
for package in "$root"/{ros2_ws/src,standalone}/*; do
  [[ -d $package/${package##*/} ]] || continue
  PYTHONPATH+=:$package
  sources+=("$package/${package##*/}")
  [[ ! -f $package/setup.py ]] || packages+=("$package")
done
export PYTHONPATH PYTHONNOUSERSITE=1
unset PYTHONDONTWRITEBYTECODE # the wheels come without bytecode, so every process would compile SciPy anew
export PATH=$workspace/packages/bin:$environment/bin:$PATH
export AMENT_PREFIX_PATH=$workspace/packages:$workspace/messages:$environment

# The ROS wheels would otherwise start every Python twice, to set these in an arbitrary order.
LD_LIBRARY_PATH=$workspace/messages/lib:$environment/lib
for folder in "$environment"/lib/python3.11/site-packages/ros_*.libs; do LD_LIBRARY_PATH+=:$folder; done
export LD_LIBRARY_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE=1

# Nothing leaves this machine. SYSTEM_DEFAULT leaves discovery to the profile, which knows only loopback.
export RMW_IMPLEMENTATION=rmw_fastrtps_cpp ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT
export FASTRTPS_DEFAULT_PROFILES_FILE=$root/ros2_ws/src/upconv_ros/config/fastdds_local.xml
export GZ_IP=127.0.0.1 ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1
unset ROS_STATIC_PEERS ROS_DISCOVERY_SERVER ROS_LOCALHOST_ONLY GZ_RELAY

# A container's /dev/shm may hold only 64 MB. Share what there is among a dozen processes.
shared_bytes=$(($(stat -f -c '%b * %S' /dev/shm 2>/dev/null || echo 0)))
if ((0 < shared_bytes && shared_bytes < 12 * 67108864)); then
  small_profile() { sed "s/67108864/$((shared_bytes / 14))/; s/4096/512/" "$FASTRTPS_DEFAULT_PROFILES_FILE" >"$1"; }
  export UPCONV_DDS_PROFILE=$state/fastdds_$shared_bytes.xml
  step "fastdds_$shared_bytes" "$(checksum "$root/ros2_ws/src/upconv_ros/config")" "" small_profile "$UPCONV_DDS_PROFILE"
  FASTRTPS_DEFAULT_PROFILES_FILE=$UPCONV_DDS_PROFILE
fi

# Keep image-sized blocks in the heap instead of mapping fresh pages for each frame.
export MALLOC_TRIM_THRESHOLD_=134217728 MALLOC_MMAP_THRESHOLD_=33554432
