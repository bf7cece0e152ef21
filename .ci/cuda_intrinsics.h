/// clang-tidy cannot read this CUDA, so kernels are linted as plain C++, with the intrinsics that they call.
#pragma once

#define __launch_bounds__(...)  // NOLINT(bugprone-macro-parentheses)

unsigned __ballot_sync(unsigned threads, bool vote);
int __popc(unsigned bits);
void __syncthreads();
int __syncthreads_count(bool vote);
void __syncwarp();
void __threadfence();
template <class T>
T atomicAdd(T* sum, T more);
