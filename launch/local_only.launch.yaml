# Include this first: the nodes after it talk on this machine only, through shared memory that is large enough for images.
launch:
  - set_env: {name: RMW_IMPLEMENTATION, value: rmw_fastrtps_cpp}
  - set_env:
      name: FASTRTPS_DEFAULT_PROFILES_FILE
      value: $(env UPCONV_DDS_PROFILE $(find-pkg-share upconv_ros)/config/fastdds_local.xml)
  - set_env: {name: ROS_AUTOMATIC_DISCOVERY_RANGE, value: SYSTEM_DEFAULT}
  - set_env: {name: GZ_IP, value: 127.0.0.1}
  - set_env: {name: ORT_DISABLE_TELEMETRY, value: "1"}
