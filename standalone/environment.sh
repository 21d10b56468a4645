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

# A prefix of upstream packages that were built against this environment takes the stand-ins' place.
if [[ -n ${UPCONV_OVERLAY:-} ]]; then
  [[ -d $UPCONV_OVERLAY/share/ament_index ]] || fail "UPCONV_OVERLAY: $UPCONV_OVERLAY is not a merged install folder."
  PYTHONPATH=$UPCONV_OVERLAY/lib/python3.11/site-packages:$PYTHONPATH PATH=$PATH:$UPCONV_OVERLAY/bin
  AMENT_PREFIX_PATH=$UPCONV_OVERLAY:$AMENT_PREFIX_PATH LD_LIBRARY_PATH=$UPCONV_OVERLAY/lib:$LD_LIBRARY_PATH
fi

# Nothing leaves this machine unless asked. SYSTEM_DEFAULT leaves discovery to the profile, which knows only loopback.
network=${UPCONV_NETWORK:-local}
[[ $network =~ ^(local|subnet)$ ]] || fail "UPCONV_NETWORK cannot be '$network'; use local or subnet."
export RMW_IMPLEMENTATION=rmw_fastrtps_cpp ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT
export FASTRTPS_DEFAULT_PROFILES_FILE=$root/ros2_ws/src/upconv_ros/config/fastdds_$network.xml
export GZ_IP=127.0.0.1 ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1
unset ROS_LOCALHOST_ONLY GZ_RELAY
if [[ $network == local ]]; then unset ROS_STATIC_PEERS ROS_DISCOVERY_SERVER; else ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET; fi

# A container's /dev/shm may hold only 64 MB. Share what there is among a dozen processes.
shared_bytes=$(($(stat -f -c '%b * %S' /dev/shm 2>/dev/null || echo 0)))
if ((0 < shared_bytes && shared_bytes < 12 * 67108864)); then
  small_profile() { sed "s/67108864/$((shared_bytes / 14))/; s/4096/512/" "$FASTRTPS_DEFAULT_PROFILES_FILE" >"$1"; }
  profile=$state/fastdds_${network}_$shared_bytes.xml
  step "${profile##*/}" "$(checksum "$root/ros2_ws/src/upconv_ros/config")" "" small_profile "$profile"
  export FASTRTPS_DEFAULT_PROFILES_FILE=$profile "UPCONV_DDS_PROFILE_$network=$profile"
fi

# Keep image-sized blocks in the heap instead of mapping fresh pages for each frame.
export MALLOC_TRIM_THRESHOLD_=134217728 MALLOC_MMAP_THRESHOLD_=33554432
