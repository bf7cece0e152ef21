find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(lucida ${sources})
target_include_directories(lucida PRIVATE .)
target_compile_definitions(lucida PRIVATE LUCIDA_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, so it may as well compile quickly.
target_compile_options(lucida PRIVATE -O1 -fopenmp-simd)
target_link_libraries(lucida PRIVATE Lucida::core fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(lucida plugins)

file(GLOB settings CONFIGURE_DEPENDS *.cmake)
foreach(file IN LISTS settings)
    include(${file})
endforeach()
