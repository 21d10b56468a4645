cmake_minimum_required(VERSION 3.16)
project(control_msgs)
include(../messages.cmake)
stand_in_messages(builtin_interfaces std_msgs trajectory_msgs)
