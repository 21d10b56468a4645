# RViz on a real cell that is running, from any machine. Closing it leaves the cell running.
# The drivers' own frames hang from other roots than the cell's, so this view keeps a tree of its own.
launch:
  - arg: {name: joint_states, default: /lbr/joint_states, description: The arm's joint states.}
  - include: {file: $(find-pkg-share upconv_ros)/launch/environment.launch.yaml}
  - let: {name: tf_prefix, value: /behaviour/}
  - node:
      pkg: rviz2
      exec: rviz2
      args: -d $(find-pkg-share scratch_assist)/rviz/scratch.rviz
      on_exit: shutdown
      remap:
        - {from: /tf, to: $(var tf_prefix)tf}
        - {from: /tf_static, to: $(var tf_prefix)tf_static}
        - {from: /robot_description, to: $(var tf_prefix)robot_description}
  - include: {file: $(find-pkg-share scratch_assist)/launch/robot_model.launch.yaml}
