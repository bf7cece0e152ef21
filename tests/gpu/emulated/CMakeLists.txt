# A second installation, in which the host's compiler and cuda_runtime.h of this folder stand in for CUDA. gpu_test runs
# against it, so the GPU's logic is tested on every machine.
find_package(Boost REQUIRED COMPONENTS context)
set(installation ${CMAKE_CURRENT_BINARY_DIR}/lib)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/cuda/*.c[pu]* ${PROJECT_SOURCE_DIR}/core/steps/*.cpp)
list(FILTER sources EXCLUDE REGEX "/compressible[.]cpp$")
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
add_library(emulated_cuda SHARED cuda_runtime.cpp ${sources})
set_target_properties(emulated_cuda PROPERTIES OUTPUT_NAME lucida_cuda LIBRARY_OUTPUT_DIRECTORY ${installation}
                      VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(emulated_cuda PUBLIC LUCIDA_CUDA)
target_compile_options(emulated_cuda PUBLIC -O1 -ffp-contract=off -Wno-unknown-pragmas -Wno-unused-function
                       "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/cuda_runtime.h")
target_include_directories(emulated_cuda PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(emulated_cuda PUBLIC Lucida::core PRIVATE Boost::context)
target_link_options(emulated_cuda PRIVATE LINKER:-Bsymbolic)

add_custom_command(OUTPUT ${installation}/liblucida.so DEPENDS lucida_core VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:lucida_core> ${installation}/liblucida.so)
add_custom_target(emulated_installation ALL DEPENDS ${installation}/liblucida.so)

get_property(plugins GLOBAL PROPERTY LUCIDA_GPU_PLUGINS)
foreach(plugin IN LISTS plugins)
    get_target_property(plugin_sources ${plugin} LUCIDA_GPU_SOURCES)
    get_target_property(name ${plugin} OUTPUT_NAME)
    lucida_add_module(${plugin}_emulated $<TARGET_OBJECTS:${plugin}>)
    set_target_properties(${plugin}_emulated PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE CXX
                          LIBRARY_OUTPUT_DIRECTORY ${installation}/lucida)
    target_link_libraries(${plugin}_emulated PRIVATE $<TARGET_PROPERTY:${plugin},LINK_LIBRARIES>)
    lucida_embed_library(${plugin}_emulated ${plugin_sources})
    target_link_libraries(${plugin}_emulated_cuda PRIVATE emulated_cuda)
    add_dependencies(emulated_installation ${plugin}_emulated)
endforeach()

# The plugins without GPU code come from the real installation, which is searched second.
add_test(NAME emulated_gpu_test COMMAND gpu_test)
set_tests_properties(emulated_gpu_test PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "cannot render with CUDA"
                     ENVIRONMENT "EMULATED_CARD=1;LD_LIBRARY_PATH=${installation};LUCIDA_PLUGIN_PATH=${LUCIDA_PLUGIN_DIR}")
