cmake_minimum_required(VERSION 3.25)
project(Lucida VERSION 0.1.0 DESCRIPTION "A plugin-based ray tracer" LANGUAGES CXX)

option(LUCIDA_EDITOR "Build lucida-editor (needs Qt 6)" ON)
option(LUCIDA_TESTS "Build the tests and benchmarks (needs Qt 6)" ON)
option(LUCIDA_WERROR "Treat warnings as errors" OFF)
set(LUCIDA_ARCH native CACHE STRING "The processor to build for, as -march takes it")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
# The registry looks for plugins in this folder beside liblucida.
set(LUCIDA_PLUGIN_DIR ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lucida)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
                    -Woverloaded-virtual $<$<BOOL:${LUCIDA_WERROR}>:-Werror>)

include(cmake/LucidaPlugin.cmake)
add_subdirectory(core)
if(LUCIDA_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
