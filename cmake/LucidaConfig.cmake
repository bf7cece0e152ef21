# find_package(Lucida) gives lucida_add_plugin(), and Lucida::core for programs that embed the renderer.
include("${CMAKE_CURRENT_LIST_DIR}/LucidaTargets.cmake")
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/LucidaCudaTargets.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/LucidaCuda.cmake")
endif()
if(LUCIDA_NVCC)
    include("${CMAKE_CURRENT_LIST_DIR}/LucidaCudaTargets.cmake")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/LucidaPlugin.cmake")
