# lucida_add_plugin(<tag>_<type> <source>...) builds <tag>_<type>.so, for instance bsdf_velvet.so.
function(lucida_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE Lucida::core Lucida::kernels)
    # Hidden visibility alone still exports unique symbols, which would tie a reloaded plugin to its old code.
    target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
    set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
endfunction()
