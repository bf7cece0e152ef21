lucida_add_test(materials_test.cpp)
lucida_add_test(lights_test.cpp)
lucida_add_test(textures_test.cpp)
