# find_package(Lucida) gives lucida_add_plugin(), and Lucida::core for programs that embed the renderer.
include("${CMAKE_CURRENT_LIST_DIR}/LucidaTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LucidaPlugin.cmake")
