lucida_add_test(document_test.cpp)
