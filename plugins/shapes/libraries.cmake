find_package(ZLIB REQUIRED)

file(GLOB format_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/formats/*.cpp)
add_library(lucida_shape_formats STATIC ${format_sources})
set_target_properties(lucida_shape_formats PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(lucida_shape_formats INTERFACE ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(lucida_shape_formats PRIVATE Lucida::core Lucida::kernels ZLIB::ZLIB)

foreach(type bsplinecurve heightfield implicit linearcurve obj parametric ply serialized)
    target_link_libraries(shape_${type} PRIVATE lucida_shape_formats)
endforeach()
