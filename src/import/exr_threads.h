/* OpenEXR has one pool of threads for the whole process. For the C++ shims. */
#pragma once

#include <ImfThreading.h>

#include <cstdint>
#include <mutex>

/* Returns the count to open a file with. The pool never shrinks, since other threads may be using it. */
inline int exr_reserve_threads(uint32_t threads) {
    static std::mutex mutex;
    const int workers = threads > 1 ? static_cast<int>(threads) : 0;
    const std::lock_guard<std::mutex> lock(mutex);
    if (workers > Imf::globalThreadCount())
        Imf::setGlobalThreadCount(workers);
    return workers;
}
