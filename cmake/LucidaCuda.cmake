# Sets LUCIDA_NVCC where the CUDA toolkit is found.
find_package(CUDAToolkit 12.5 QUIET)
if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(LUCIDA_NVCC ${CUDAToolkit_NVCC_EXECUTABLE})
    if(NOT DEFINED LUCIDA_CUDA_ARCH)
        execute_process(COMMAND nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader
                        OUTPUT_VARIABLE lucida_card ERROR_QUIET)
        # Without a card to ask, the oldest that nvcc 13 knows. The driver recompiles such code for any later one.
        string(REGEX MATCH "([0-9]+)[.]([0-9])" lucida_card "${lucida_card} 7.5")
        set(LUCIDA_CUDA_ARCH sm_${CMAKE_MATCH_1}${CMAKE_MATCH_2} CACHE STRING "The GPU to build for, as -arch takes it")
    endif()
endif()
