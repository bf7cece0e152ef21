# Adds to a target what nvcc makes of these sources, whatever their extension.
function(lucida_compile_with_nvcc target)
    set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    # Division and roots may be two units off, except in shapes, whose error bounds assume less.
    if(NOT target MATCHES "^shape_")
        set(rounding -prec-div=false -prec-sqrt=false)
    endif()
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME name)
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.dir/${name}.o)
        file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}.dir)
        # The notes left out are of host functions that the GPU does not need, and of g++'s pragmas.
        add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM COMMAND_EXPAND_LISTS
            COMMENT "Compiling ${name} for the GPU"
            COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${LUCIDA_NVCC} -x cu -std=c++20 -O2 -arch=${LUCIDA_CUDA_ARCH}
                    -ccbin ${CMAKE_CXX_COMPILER} --extended-lambda --expt-relaxed-constexpr -ftz=true ${rounding}
                    -Werror=cross-execution-space-call $<$<BOOL:${LUCIDA_WERROR}>:-Werror=all-warnings>
                    -diag-suppress=177,1675 -Xcompiler=-fPIC,-fvisibility-inlines-hidden -DLUCIDA_CUDA
                    "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
                    -MD -MF ${object}.d -c ${source} -o ${object})
        target_sources(${target} PRIVATE ${object})
    endforeach()
endfunction()

function(lucida_add_module name)
    add_library(${name} MODULE ${ARGN})
    # Hidden visibility alone still exports unique symbols, which would tie a reloaded plugin to its old code.
    target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
    set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
endfunction()

# GPU code is a second library, <name>_cuda, carried inside the first as data. So the two cannot part or fall out of
# step, and nothing of CUDA is loaded for a render on the CPU.
function(lucida_embed_library name)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}_cuda.dir)
    lucida_add_module(${name}_cuda ${ARGN})
    set_target_properties(${name}_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder}
                          LINKER_LANGUAGE CXX SKIP_BUILD_RPATH ON)
    add_custom_command(OUTPUT ${folder}/embedded.o DEPENDS ${name}_cuda WORKING_DIRECTORY ${folder} VERBATIM
                       COMMAND ${CMAKE_LINKER} -r -b binary -z noexecstack -o embedded.o cuda)
    target_sources(${name} PRIVATE ${folder}/embedded.o)
endfunction()

# lucida_add_plugin(<tag>_<type> <source>... [GPU]) builds <tag>_<type>.so, for instance bsdf_velvet.so.
# With GPU it also runs under --device cuda, if Lucida has CUDA and nvcc is found.
function(lucida_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin GPU "" "")
    set(tags shape bsdf sensor integrator emitter texture sampler rfilter film medium phase volume
             image importer denoiser cluster)
    list(JOIN tags "|" any_tag)
    if(NOT name MATCHES "^(${any_tag})_.")
        message(FATAL_ERROR "Lucida finds a plugin by its name, <tag>_<type>, such as bsdf_${name}. Tags: ${any_tag}")
    endif()
    lucida_add_module(${name} ${plugin_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE Lucida::core Lucida::kernels)
    if(NOT plugin_GPU)
        return()
    endif()
    set_property(GLOBAL APPEND PROPERTY LUCIDA_GPU_PLUGINS ${name})
    set_target_properties(${name} PROPERTIES OUTPUT_NAME ${name} LUCIDA_GPU_SOURCES "${plugin_UNPARSED_ARGUMENTS}")
    if(LUCIDA_NVCC)
        lucida_embed_library(${name})
        target_link_libraries(${name}_cuda PRIVATE Lucida::cuda $<TARGET_PROPERTY:${name},LINK_LIBRARIES>)
        target_include_directories(${name}_cuda PRIVATE $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
        target_compile_definitions(${name}_cuda PRIVATE $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
        lucida_compile_with_nvcc(${name}_cuda ${plugin_UNPARSED_ARGUMENTS})
    endif()
endfunction()
