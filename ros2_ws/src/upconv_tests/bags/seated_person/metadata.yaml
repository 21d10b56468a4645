rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 500000000
  files:
  - duration:
      nanoseconds: 500000000
    message_count: 12
    path: seated_person.mcap
    starting_time:
      nanoseconds_since_epoch: 360000000
  message_count: 12
  relative_file_paths:
  - seated_person.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 360000000
  storage_identifier: mcap
  topics_with_message_count:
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
      name: /depth
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/Image
      type_description_hash: 
        RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47
  - message_count: 3
    topic_metadata:
      name: /image
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: 
        RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 1
    topic_metadata:
      name: /truth/camera
      offered_qos_profiles: ''
      serialization_format: cdr
      type: geometry_msgs/msg/TransformStamped
      type_description_hash: 
        RIHS01_0a241f87d04668d94099cbb5ba11691d5ad32c2f29682e4eb5653424bd275206
  - message_count: 1
    topic_metadata:
      name: /truth/depth
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/Image
      type_description_hash: 
        RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47
  - message_count: 1
    topic_metadata:
      name: /truth/labels
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/Image
      type_description_hash: 
        RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47
  version: 8
