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
set_source_files_properties(trace/packets.cpp trace/tiny.cpp trace/walker.cpp PROPERTIES
                            COMPILE_OPTIONS -ffp-contract=off)
target_compile_options(lucida_core PRIVATE -fno-semantic-interposition)
target_include_directories(lucida_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_compile_definitions(lucida_core PRIVATE BOOST_DLL_USE_STD_FS HWY_DISABLE_PCLMUL_AES HWY_COMPILE_ONLY_STATIC
                           LUCIDA_EMBREE=${embree_VERSION_MAJOR} LUCIDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(lucida_core PRIVATE Lucida::kernels Boost::headers embree fmt::fmt hwy::hwy TBB::tbb
                      nlohmann_json::nlohmann_json PkgConfig::tinyxml2 PkgConfig::xxhash ${CMAKE_DL_LIBS})

# The loader takes this second build of the core where the processor has AVX-512. It has the same symbols and, with
# g++ 12, gives the same bits.
set(wide_folder glibc-hwcaps/x86-64-v4)
if(LUCIDA_ARCH STREQUAL x86-64-v3)
    add_library(lucida_wide_core SHARED ${sources})
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS OUTPUT_NAME)
        get_property(value TARGET lucida_core PROPERTY ${property})
        set_property(TARGET lucida_wide_core PROPERTY ${property} ${value})
    endforeach()
    target_compile_options(lucida_wide_core PRIVATE -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl)
    set_target_properties(lucida_wide_core PROPERTIES
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${wide_folder})
    # So that it is never older than the one that it stands in for.
    add_dependencies(lucida_core lucida_wide_core)
    install(TARGETS lucida_wide_core LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/${wide_folder})
else()
    # One left by an earlier build or installation would be taken instead of this core.
    file(REMOVE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${wide_folder}/liblucida.so)
    install(CODE "file(REMOVE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}/${wide_folder}/liblucida.so\")")
endif()

if(LUCIDA_NVCC)
    add_subdirectory(cuda)
endif()
