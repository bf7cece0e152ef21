find_package(Qt6 REQUIRED COMPONENTS Test)

# lucida_add_test(<source> [<library>...]) makes one Qt Test suite, named after its file.
function(lucida_add_test source)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_compile_options(${name} PRIVATE -O1)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${name} PRIVATE LUCIDA_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                               LUCIDA_BUILD_DIR="${PROJECT_BINARY_DIR}")
    target_link_libraries(${name} PRIVATE Lucida::core Qt6::Test ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 600)
    if(LUCIDA_SANITIZE)
        set_tests_properties(${name} PROPERTIES TIMEOUT 7200)
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT QTEST_FUNCTION_TIMEOUT=3600000)
    endif()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS folders)
    cmake_path(GET list_file PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
# Last, since it takes the plugins of the other folders.
if(NOT LUCIDA_SANITIZE)
    add_subdirectory(gpu/emulated)
endif()
