# Include this first. It decides whom the nodes after it can talk to, and gives them shared memory that holds images.
launch:
  - arg:
      name: network
      default: $(env UPCONV_NETWORK local)
      description: "local: this machine only. subnet: every machine on the local network, which can then move the arm."
      choice: [{value: local}, {value: subnet}]
  - set_env: {name: RMW_IMPLEMENTATION, value: rmw_fastrtps_cpp}
  - set_env:
      name: FASTRTPS_DEFAULT_PROFILES_FILE
      value: $(env UPCONV_DDS_PROFILE_$(var network) $(find-pkg-share upconv_ros)/config/fastdds_$(var network).xml)
  - set_env: {name: ROS_AUTOMATIC_DISCOVERY_RANGE, value: $(if $(equals $(var network) local) SYSTEM_DEFAULT SUBNET)}
  - set_env: {name: GZ_IP, value: 127.0.0.1}
  - set_env: {name: ORT_DISABLE_TELEMETRY, value: "1"}
  # Several nodes share a few cores, and idle BLAS threads spin.
  - set_env: {name: OMP_NUM_THREADS, value: $(env OMP_NUM_THREADS 1)}
  - set_env: {name: OPENBLAS_NUM_THREADS, value: $(env OPENBLAS_NUM_THREADS 1)}
