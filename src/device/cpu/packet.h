/* Rays of neighbouring pixels, which a tracer may take through its tree together. */
#pragma once

#include "kernel/ray.h"

enum {
    PACKET_SIZE = 16,
    ALL_LANES = (1 << PACKET_SIZE) - 1
};

/* Bit i: lane i is in use. */
typedef uint32_t LaneMask;

#define FOR_EACH_LANE(lane, lanes)                                                                                     \
    for (uint32_t left = (lanes), (lane) = 0; left && ((lane) = (uint32_t)__builtin_ctz(left), true); left &= left - 1)

/* Vector code wants `count` records as an array of each of their words. These move one record out of that, and in. */
KERNEL void read_lane(void *record, size_t size, const void *records, size_t count, size_t lane) {
#pragma GCC unroll 128
    for (size_t word = 0; word < size / sizeof(float); word++)
        memcpy((float *)record + word, (const float *)records + word * count + lane, sizeof(float));
}

KERNEL void write_lane(void *records, size_t count, size_t lane, const void *record, size_t size) {
#pragma GCC unroll 128
    for (size_t word = 0; word < size / sizeof(float); word++)
        memcpy((float *)records + word * count + lane, (const float *)record + word, sizeof(float));
}

/* A packet's worth of records, laid out so. */
#define IN_LANES(Type, name) alignas(64) float(name)[sizeof(Type) / sizeof(float) * PACKET_SIZE]
#define READ_LANE(record, records, lane) read_lane(&(record), sizeof(record), records, PACKET_SIZE, lane)
#define WRITE_LANE(records, lane, record) write_lane(records, PACKET_SIZE, lane, &(record), sizeof(record))

typedef struct Packet {
    Ray rays[PACKET_SIZE];
    LaneMask lanes;
} Packet;
