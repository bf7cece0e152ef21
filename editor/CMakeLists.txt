find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*.h)
file(GLOB resources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} resources/*)
add_library(lucida_editor STATIC ${sources})
# Most of the time for each file would go into Qt's headers, so several are compiled as one.
set_target_properties(lucida_editor PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9
                      UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
target_compile_definitions(lucida_editor PUBLIC QT_NO_SIGNALS_SLOTS_KEYWORDS
                           PRIVATE LUCIDA_EXAMPLES="${PROJECT_SOURCE_DIR}/scenes")
qt_add_resources(lucida_editor resources PREFIX / FILES ${resources})
target_include_directories(lucida_editor PUBLIC .)
target_link_libraries(lucida_editor PUBLIC Lucida::core Qt6::Widgets)
# Only the loops over pixels gain from more, and the rest builds much faster this way.
target_compile_options(lucida_editor PUBLIC -O1)
set_source_files_properties(preview/pictures.cpp PROPERTIES COMPILE_OPTIONS -O3)

add_executable(lucida-editor main.cpp)
target_compile_definitions(lucida-editor PRIVATE LUCIDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(lucida-editor PRIVATE lucida_editor)
