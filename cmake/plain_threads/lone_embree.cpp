/// Embree's loops are TBB's own, so it builds each tree on one thread. The linker sends rtcBuildBVH here.

#include <tbb/task_arena.h>

void* build_tree(const void* arguments) asm("__real_rtcBuildBVH");
void* build_tree_alone(const void* arguments) asm("__wrap_rtcBuildBVH");

void* build_tree_alone(const void* arguments) {
    return tbb::task_arena(1).execute([arguments] { return build_tree(arguments); });
}
