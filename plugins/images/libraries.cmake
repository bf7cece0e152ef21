find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
# The CMake packages of these two insist on tools and Python modules.
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenEXR REQUIRED IMPORTED_TARGET OpenEXR)
pkg_check_modules(OpenImageIO REQUIRED IMPORTED_TARGET OpenImageIO)

target_link_libraries(image_exr PRIVATE PkgConfig::OpenEXR)
target_link_libraries(image_jpeg PRIVATE JPEG::JPEG)
target_link_libraries(image_oiio PRIVATE PkgConfig::OpenImageIO)
target_link_libraries(image_png PRIVATE PNG::PNG)
