find_package(assimp QUIET)
find_package(nlohmann_json REQUIRED)

file(GLOB assimp_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/assimp/*.cpp)
target_sources(importer_assimp PRIVATE ${assimp_sources})
target_link_libraries(importer_assimp PRIVATE nlohmann_json::nlohmann_json)
lucida_link_or_leave_out(importer_assimp assimp::assimp)
# The time goes into Assimp itself, so this part may as well compile quickly.
set_source_files_properties(${assimp_sources} ${CMAKE_CURRENT_LIST_DIR}/assimp.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(importer_ply PRIVATE lucida_shape_formats)
