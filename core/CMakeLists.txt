find_package(Boost 1.74 REQUIRED)
find_package(embree REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(tinyxml2 REQUIRED IMPORTED_TARGET tinyxml2)

# What lets the compiler turn a loop over one-sample functions into vector code. NaN checks keep working.
add_library(lucida_kernels INTERFACE)
add_library(Lucida::kernels ALIAS lucida_kernels)
target_compile_options(lucida_kernels INTERFACE
    -O3 -march=${LUCIDA_ARCH} -fopenmp-simd -fno-math-errno -fno-trapping-math
    $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mprefer-vector-width=512>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cuda/[^/]+$")
add_library(lucida_core SHARED ${sources})
add_library(Lucida::core ALIAS lucida_core)
set_target_properties(lucida_core PROPERTIES OUTPUT_NAME lucida)
set_target_properties(lucida_core PROPERTIES EXPORT_NAME core)
set_target_properties(lucida_kernels PROPERTIES EXPORT_NAME kernels)
if(LUCIDA_SANITIZE)
    target_link_options(lucida_core PUBLIC -fsanitize=${LUCIDA_SANITIZE})
    # Sanitized loops stay scalar anyway, and compile far sooner so.
    target_compile_options(lucida_kernels INTERFACE -O1)
endif()
target_compile_features(lucida_core PUBLIC cxx_std_20)
# Lets any program include the SDK's loops without a warning.
target_compile_options(lucida_core PUBLIC -fopenmp-simd)
# A fused multiply-add would round an edge differently for its two triangles, and let rays through.
set_source_files_properties(trace/packets.cpp trace/tiny.cpp trace/walker.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
target_compile_options(lucida_core PRIVATE -fno-semantic-interposition)
target_include_directories(lucida_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_compile_definitions(lucida_core PRIVATE BOOST_DLL_USE_STD_FS HWY_DISABLE_PCLMUL_AES HWY_COMPILE_ONLY_STATIC
                           LUCIDA_EMBREE=${embree_VERSION_MAJOR} LUCIDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(lucida_core PRIVATE Lucida::kernels Boost::headers embree fmt::fmt hwy::hwy TBB::tbb
                      nlohmann_json::nlohmann_json PkgConfig::tinyxml2 PkgConfig::xxhash ${CMAKE_DL_LIBS})

if(LUCIDA_NVCC)
    add_subdirectory(cuda)
endif()
