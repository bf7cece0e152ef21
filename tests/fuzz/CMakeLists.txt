# ./run in this folder builds the real fuzzers with clang. This keeps their entry points compiling.
add_library(fuzz_entry_points OBJECT parser_fuzzer.cpp scene_fuzzer.cpp)
target_compile_definitions(fuzz_entry_points PRIVATE LUCIDA_PARSER=obj)
target_compile_options(fuzz_entry_points PRIVATE -O0)
target_link_libraries(fuzz_entry_points PRIVATE Lucida::core lucida_shape_formats)
