# The CMake packages of OpenEXR and OpenImageIO insist on tools and Python modules.
find_package(PkgConfig REQUIRED)
foreach(pair exr:OpenEXR jpeg:libjpeg oiio:OpenImageIO png:libpng)
    string(REPLACE ":" ";" pair ${pair})
    list(POP_FRONT pair type module)
    pkg_check_modules(${module} QUIET IMPORTED_TARGET ${module})
    lucida_link_or_leave_out(image_${type} PkgConfig::${module})
endforeach()
