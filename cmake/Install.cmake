# The CMake package stands in cmake/Lucida beside liblucida, in the build tree as in an installed one.
include(CMakePackageConfigHelpers)
set(built_package ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/Lucida)
set(installed_package ${CMAKE_INSTALL_LIBDIR}/cmake/Lucida)
write_basic_package_version_file(${built_package}/LucidaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${built_package}/LucidaConfigVersion.cmake DESTINATION ${installed_package})
foreach(file LucidaConfig.cmake LucidaCuda.cmake LucidaPlugin.cmake plugin.map)
    configure_file(cmake/${file} ${built_package}/${file} COPYONLY)
    install(FILES cmake/${file} DESTINATION ${installed_package})
endforeach()

install(TARGETS lucida_core lucida_kernels EXPORT Lucida INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT Lucida NAMESPACE Lucida:: FILE LucidaTargets.cmake DESTINATION ${installed_package})
export(EXPORT Lucida NAMESPACE Lucida:: FILE ${built_package}/LucidaTargets.cmake)
install(DIRECTORY core/include/ TYPE INCLUDE)
if(LUCIDA_NVCC)
    install(TARGETS lucida_cuda EXPORT LucidaCuda)
    install(EXPORT LucidaCuda NAMESPACE Lucida:: FILE LucidaCudaTargets.cmake DESTINATION ${installed_package})
    export(EXPORT LucidaCuda NAMESPACE Lucida:: FILE ${built_package}/LucidaCudaTargets.cmake)
else()
    file(REMOVE ${built_package}/LucidaCudaTargets.cmake)
endif()

install(TARGETS lucida)
install(DIRECTORY ${LUCIDA_PLUGIN_DIR}/oidn DESTINATION ${CMAKE_INSTALL_LIBDIR}/lucida OPTIONAL)
install(DIRECTORY scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/lucida)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lucida)
install(FILES CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lucida)
# Binaries must carry the notice that heads the sky model's tables.
install(FILES ${PROJECT_BINARY_DIR}/oidn/share/doc/OpenImageDenoise/LICENSE.txt
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/lucida/oidn OPTIONAL)
file(READ LICENSE own_licence)
file(READ plugins/lights/sky_tables.h sky_licence LIMIT 4096)
string(REGEX REPLACE "#pragma once.*|/// ?" "" sky_licence "${sky_licence}")
file(CONFIGURE OUTPUT copyright CONTENT "@own_licence@\n\n@sky_licence@" @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lucida)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME lucida)

add_custom_command(OUTPUT lucida.1 DEPENDS lucida packaging/lucida.1.in packaging/write_man_page.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:lucida> -Dversion=${PROJECT_VERSION} -Doutput=lucida.1
                           -P ${PROJECT_SOURCE_DIR}/packaging/write_man_page.cmake)
add_custom_target(man_page ALL DEPENDS lucida.1)
install(FILES ${PROJECT_BINARY_DIR}/lucida.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(TARGET lucida-editor)
    install(TARGETS lucida-editor)
    install(FILES packaging/lucida-editor.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES packaging/lucida.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()
