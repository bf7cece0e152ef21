add_custom_target(plugins ALL)

# Each source file in the folder becomes the library <tag>_<file name>.so.
function(lucida_add_plugin_folder folder tag)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM type)
        lucida_add_plugin(${tag}_${type} ${source})
        set_target_properties(${tag}_${type} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${LUCIDA_PLUGIN_DIR})
        add_dependencies(plugins ${tag}_${type})
    endforeach()
    # A folder names the outside libraries that its plugins need in this file.
    include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/libraries.cmake OPTIONAL)
endfunction()

lucida_add_plugin_folder(cameras sensor)
lucida_add_plugin_folder(films film)
lucida_add_plugin_folder(filters rfilter)
lucida_add_plugin_folder(images image)
lucida_add_plugin_folder(importers importer)
lucida_add_plugin_folder(integrators integrator)
lucida_add_plugin_folder(lights emitter)
lucida_add_plugin_folder(materials bsdf)
lucida_add_plugin_folder(media medium)
lucida_add_plugin_folder(phases phase)
lucida_add_plugin_folder(samplers sampler)
lucida_add_plugin_folder(shapes shape)
lucida_add_plugin_folder(textures texture)
lucida_add_plugin_folder(volumes volume)

# These are built only where their libraries are found.
add_subdirectory(clusters)
add_subdirectory(denoisers)
