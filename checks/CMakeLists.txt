find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(lucida_checks STATIC ${sources})
target_include_directories(lucida_checks PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_compile_options(lucida_checks PRIVATE -O2)
target_link_libraries(lucida_checks PUBLIC Lucida::core PRIVATE fmt::fmt)
