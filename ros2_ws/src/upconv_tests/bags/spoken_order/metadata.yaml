rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 3880000000
  files:
  - duration:
      nanoseconds: 3880000000
    message_count: 429
    path: spoken_order.mcap
    starting_time:
      nanoseconds_since_epoch: 40000000
  message_count: 429
  relative_file_paths:
  - spoken_order.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 40000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 195
    topic_metadata:
      name: /lbr/joint_states
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/JointState
      type_description_hash: 
        RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e
  - message_count: 195
    topic_metadata:
      name: /lbr/wrist/wrench
      offered_qos_profiles: ''
      serialization_format: cdr
      type: geometry_msgs/msg/WrenchStamped
      type_description_hash: 
        RIHS01_8dc3deaf06b2ab281f9f9a742a8961c328ca7cec16e3fd6586d3a5c83fa78f77
  - message_count: 39
    topic_metadata:
      name: /audio
      offered_qos_profiles: ''
      serialization_format: cdr
      type: upconv_interfaces/msg/Audio
      type_description_hash: 
        RIHS01_7d9d83f6a6f69c3389ad31437e80a748596d14c55207030ce7cb0756a1ef5f37
  version: 8
