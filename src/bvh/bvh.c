#include "bvh/bvh.h"

#include "base/threads.h"
#include "bvh/forest.h"
#include "bvh/layout.h"

bool bvh_build(const Geometry *geometry, uint32_t threads, Arena *arena, WideBvh *bvh, Report *report) {
    threads = thread_count(threads);
    Arena scratch = {0};
    Forest forest;
    Collapse collapse;
    bool built = forest_build(geometry, threads, &scratch, &forest, report) &&
                 collapse_plan(&forest, threads, &scratch, &collapse, report) &&
                 layout_write(&collapse, threads, arena, bvh, report);
    arena_release(&scratch);
    return built;
}
