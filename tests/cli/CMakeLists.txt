find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

lucida_add_test(cli_test.cpp)
lucida_add_test(images_test.cpp JPEG::JPEG PNG::PNG)
add_dependencies(cli_test lucida)
add_dependencies(images_test plugins)
target_compile_definitions(cli_test PRIVATE QT_NO_KEYWORDS)
target_compile_definitions(images_test PRIVATE QT_NO_KEYWORDS)
