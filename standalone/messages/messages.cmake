# Builds every interface of the including package; the arguments are the packages whose types they use.
macro(stand_in_messages)
  foreach(dependency ament_cmake rosidl_default_generators ${ARGN})
    find_package(${dependency} REQUIRED)
  endforeach()
  file(GLOB interfaces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" msg/*.msg action/*.action)
  rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${ARGN})
  ament_package()
endmacro()
