/* Base64 in data URIs. It is most of a self-contained .gltf, and a JSON parser reads it several times slower than it
 * can be decoded, so long runs are kept from the parser. */
#pragma once

#include "import/sweep.h"

typedef struct LiftedRuns {
    Bytes *runs; /* In the original text. */
    size_t count;
} LiftedRuns;

/* What follows the header of a data URI in base64. Empty for any other URI. */
Bytes base64_digits(Bytes uri);

/* A copy of JSON text in which each long run of base64 gives way to a short reference. NULL data when out of memory. */
Bytes base64_lift(Bytes text, LiftedRuns *lifted, Arena *arena, Report *report);
/* The run that `data` refers to, or else `data` itself, which a zero byte must follow. Each run is given once, so that
 * a file that spells out references cannot multiply it. Safe to call from many threads. */
Bytes base64_take(LiftedRuns *lifted, Bytes data);

/* What follows the first `count` digits, as JSON writes them. A closing quotation mark must follow `digits`. */
Bytes base64_skip(Bytes digits, size_t count, Sweep *sweep);
/* Accepts both alphabets and JSON's escapes, and skips padding and line breaks. `out` is as long as the digits, and may
 * be the digits' own memory. */
bool base64_decode(Bytes digits, uint8_t *out, size_t *size);
