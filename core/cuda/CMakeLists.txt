# A Wave's services on the GPU. liblucida opens this library only when a render asks for the device.
file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB kernel_sources CONFIGURE_DEPENDS *.cu ../steps/*.cpp)
add_library(lucida_cuda SHARED ${host_sources})
add_library(Lucida::cuda ALIAS lucida_cuda)
set_target_properties(lucida_cuda PROPERTIES EXPORT_NAME cuda VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH $ORIGIN)
target_compile_definitions(lucida_cuda PRIVATE LUCIDA_CUDA)
# nvcc includes these by itself.
target_compile_options(lucida_cuda PRIVATE "SHELL:-include cuda_runtime.h" "SHELL:-include device_launch_parameters.h")
target_include_directories(lucida_cuda PRIVATE ..)
target_link_libraries(lucida_cuda PUBLIC Lucida::core CUDA::cudart)
target_link_options(lucida_cuda PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined)
lucida_compile_with_nvcc(lucida_cuda ${kernel_sources})
