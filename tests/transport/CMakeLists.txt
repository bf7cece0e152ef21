lucida_add_test(media_test.cpp)
lucida_add_test(light_paths_test.cpp)
lucida_add_test(examples_test.cpp)
