# The cell's frames and its description, from the arm's joint states. An including file may set joint_states and tf_prefix.
launch:
  - node:
      pkg: robot_state_publisher
      exec: robot_state_publisher
      on_exit: shutdown
      param:
        - {name: robot_description, value: $(file-content $(find-pkg-share scratch_assist)/cell.urdf), type: str}
        - {name: publish_frequency, value: 10.0}
      remap:
        - {from: joint_states, to: $(var joint_states /lbr/joint_states)}
        - {from: robot_description, to: $(var tf_prefix /)robot_description}
        - {from: /tf, to: $(var tf_prefix /)tf}
        - {from: /tf_static, to: $(var tf_prefix /)tf_static}
