// A kernel is compiled for a few sets of features, and a scene runs the first that covers it.
#pragma once

#include <stdint.h>
#include <type_traits>

// Calls `launch` with the chosen set as a compile-time constant. The last set must cover everything.
template <uint32_t First, uint32_t... Rest, typename Launch>
static void with_features(uint32_t needed, Launch launch) {
    if constexpr (sizeof...(Rest) > 0) {
        if (needed & ~First)
            return with_features<Rest...>(needed, launch);
    }
    launch(std::integral_constant<uint32_t, First>{});
}
