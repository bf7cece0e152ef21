# lucida_add_plugin(<tag>_<type> <source>...) builds <tag>_<type>.so, for instance bsdf_velvet.so.
function(lucida_add_plugin name)
    set(tags shape bsdf sensor integrator emitter texture sampler rfilter film medium phase volume
             image importer denoiser cluster)
    list(JOIN tags "|" any_tag)
    if(NOT name MATCHES "^(${any_tag})_.")
        message(FATAL_ERROR "Lucida finds a plugin by its name, <tag>_<type>, such as bsdf_${name}. Tags: ${any_tag}")
    endif()
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE Lucida::core Lucida::kernels)
    # Hidden visibility alone still exports unique symbols, which would tie a reloaded plugin to its old code.
    target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
    set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
endfunction()
