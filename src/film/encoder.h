/* A picture to the bytes of a file, in memory, so that the file itself is open only for a moment. */
#pragma once

#include "base/file.h"
#include "film/film.h"

typedef struct Encoding {
    const Picture *picture;
    const uint8_t *levels; /* For 8-bit formats: after the view transform, top row first. */
    uint32_t channels;     /* Of those: RGB, or 4 with straight alpha. */
    const char *comment;   /* For the format's metadata. Never empty. */
    uint32_t threads;
    const char *path; /* For messages. */
    Report *report;
    Arena arena;
    /* The result: the file is these, one after another. */
    Bytes *parts;
    size_t part_count;
} Encoding;

/* The bytes never depend on the thread count. */
typedef bool Encoder(Encoding *encoding);
Encoder encode_png, encode_jpeg, encode_webp, encode_exr, encode_hdr, encode_pfm, encode_npy;

static inline Vec3 levels_to_vec3(const uint8_t levels[3]) {
    return vec3((float)levels[0] / 255, (float)levels[1] / 255, (float)levels[2] / 255);
}

/* For linear formats: makes the picture opaque with its backdrop. */
bool develop_backdrop(Picture *picture, Arena *arena, Report *report);

static inline bool encoding_allocate_parts(Encoding *encoding, size_t count) {
    encoding->parts = ARENA_NEW(&encoding->arena, Bytes, count, encoding->report);
    encoding->part_count = count;
    return encoding->parts != NULL;
}

/* Room for the last of `part_count` parts, which the encoder shortens to what it has used. */
static inline uint8_t *encoding_allocate_body(Encoding *encoding, size_t part_count, size_t size) {
    uint8_t *body = arena_allocate_resident(&encoding->arena, size, 1, encoding->threads, encoding->report);
    if (!body || !encoding_allocate_parts(encoding, part_count))
        return NULL;
    encoding->parts[part_count - 1] = (Bytes){body, size};
    return body;
}

/* How many rows are worth handing to a thread. */
static inline size_t encoding_rows_per_task(const Encoding *encoding) {
    const size_t pixels_per_task = 16384;
    return (pixels_per_task + encoding->picture->width - 1) / encoding->picture->width;
}
