rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 2000000000
  files:
  - duration:
      nanoseconds: 2000000000
    message_count: 10
    path: country_road.mcap
    starting_time:
      nanoseconds_since_epoch: 1000000000
  message_count: 10
  relative_file_paths:
  - country_road.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1000000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 1
    topic_metadata:
      name: /tf_static
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 0, sec: 0}\n  depth: 1\n  durability: 1\n  history: 1\n  lifespan:
        {nsec: 0, sec: 0}\n  liveliness: 1\n  liveliness_lease_duration: {nsec: 0,
        sec: 0}\n  reliability: 1"
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  - message_count: 3
    topic_metadata:
      name: /camera_info
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CameraInfo
      type_description_hash: 
        RIHS01_b3dfd68ff46c9d56c80fd3bd4ed22c7a4ddce8c8348f2f59c299e73118e7e275
  - message_count: 3
    topic_metadata:
      name: /image
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: 
        RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 3
    topic_metadata:
      name: /truth/road
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/Image
      type_description_hash: 
        RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47
  version: 8
