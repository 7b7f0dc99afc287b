/* A texel is predicted from those to its left, above it and at the corner between them, so no two of a row or a column
 * can be done together. Those on a rising diagonal can. A band is therefore sheared, a tile at a time, until its
 * diagonals lie along memory, where the compiler gives their bytes to vector instructions. */
#include "import/png_filters.h"

#include <string.h>

/* Inlined, GCC interleaves two diagonals, and each waits for the other's stores: twice as slow. Where the loader can
 * pick, AVX2 saves a further third. The thread sanitizer cannot start that early. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTOR_LOOP __attribute__((target_clones("avx2", "default")))
#else
#define VECTOR_LOOP __attribute__((noinline))
#endif

enum {
    FILTER_SUB = 1,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH,

    TEXEL_SIZE = 4,
    LANES = PNG_BAND_HEIGHT * TEXEL_SIZE,
    TILE_LENGTH = 64,
    CARRIED = 2 /* How many diagonals back a prediction looks. */
};

/* On diagonal d, row y of the band has its texel d - y. Texels left of the image are 0, as the format has them. */
typedef struct Diagonal {
    _Alignas(32) uint8_t bytes[32 + LANES];
} Diagonal;

/* Where the band's first row is in a diagonal. The row before the band comes just ahead of it. */
enum {
    FIRST = sizeof(Diagonal) - LANES,
    ABOVE = FIRST - TEXEL_SIZE
};

/* All bits are set in the lanes whose row's filter reads that neighbour, or takes the average. */
typedef struct Masks {
    uint8_t left[LANES], above[LANES], corner[LANES], average[LANES];
} Masks;

static Masks read_filters(const PngBand *band) {
    Masks masks = {0};
    for (size_t lane = 0; lane < band->height * TEXEL_SIZE; lane++) {
        uint8_t filter = band->filtered[lane / TEXEL_SIZE * (1 + band->width * band->channels)];
        masks.left[lane] = filter == FILTER_SUB || filter == FILTER_PAETH ? UINT8_MAX : 0;
        masks.above[lane] = filter == FILTER_UP || filter == FILTER_PAETH ? UINT8_MAX : 0;
        masks.corner[lane] = filter == FILTER_PAETH ? UINT8_MAX : 0;
        masks.average[lane] = filter == FILTER_AVERAGE ? UINT8_MAX : 0;
    }
    return masks;
}

static inline uint8_t least(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static inline uint8_t most(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

/* The neighbour nearest to left + above - corner, without leaving 8 bits. That is the corner where it lies in the
 * middle third between the other two, and otherwise the one farther from it. */
static inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
    uint8_t low = least(left, above), high = most(left, above);
    uint8_t rise = most(high, corner) - corner, fall = corner - least(low, corner);
    uint8_t shorter = least(rise, fall), excess = most(rise, fall) - shorter;
    uint8_t farther = rise == shorter ? low : high;
    return shorter <= excess ? farther : corner;
}

/* With the neighbours that they do not read set to 0, the filters None, Sub and Up are cases of Paeth's. */
VECTOR_LOOP static void predict(const Masks *restrict masks, const Diagonal *restrict second_last,
                                const Diagonal *restrict last, Diagonal *restrict diagonal) {
    for (size_t i = 0; i < LANES; i++) {
        uint8_t left = last->bytes[FIRST + i], above = last->bytes[ABOVE + i], corner = second_last->bytes[ABOVE + i];
        uint8_t average = (uint8_t)((left + above + 1) >> 1) - ((left ^ above) & 1);
        diagonal->bytes[FIRST + i] += paeth(left & masks->left[i], above & masks->above[i], corner & masks->corner[i]) |
                                      (average & masks->average[i]);
    }
}

/* The diagonals of a tile on which a row has texels. The first holds its texel `x`. */
typedef struct Span {
    size_t begin, end, x;
} Span;

/* The row before the band is -1. `start` is the tile's first diagonal. */
static Span span_of_row(const PngBand *band, ptrdiff_t y, size_t start) {
    ptrdiff_t begin = y - (ptrdiff_t)start, end = begin + (ptrdiff_t)band->width;
    if (end <= 0)
        return (Span){0};
    return (Span){.begin = begin > 0 ? (size_t)begin : 0,
                  .end = end < TILE_LENGTH ? (size_t)end : TILE_LENGTH,
                  .x = begin < 0 ? (size_t)-begin : 0};
}

static void shear_row(Diagonal *tile, size_t place, Span span, const uint8_t *row, size_t channels) {
    const uint8_t *texel = row + span.x * channels;
#pragma GCC unroll 8
    for (size_t d = span.begin; d < span.end; d++, texel += channels)
        memcpy(tile[d].bytes + place, texel, TEXEL_SIZE);
}

static void unshear_row(const Diagonal *tile, size_t place, Span span, uint8_t *row, uint32_t set_bits) {
    uint8_t *texel = row + span.x * TEXEL_SIZE;
    for (size_t d = span.begin; d < span.end; d++, texel += TEXEL_SIZE) {
        uint32_t word;
        memcpy(&word, tile[d].bytes + place, TEXEL_SIZE);
        word |= set_bits;
        memcpy(texel, &word, TEXEL_SIZE);
    }
}

void png_unfilter(PngBand band) {
    const Masks masks = read_filters(&band);
    size_t stride = 1 + band.width * band.channels;
    uint32_t opaque;
    memcpy(&opaque, (uint8_t[]){0, 0, 0, band.channels == 3 ? UINT8_MAX : 0}, sizeof opaque);

    Diagonal diagonals[CARRIED + TILE_LENGTH] = {0}, *tile = diagonals + CARRIED;
    if (band.above)
        memcpy(tile[-1].bytes + ABOVE, band.above, TEXEL_SIZE);
    for (size_t start = 0; start < band.width + band.height - 1; start += TILE_LENGTH) {
        if (band.above)
            shear_row(tile, ABOVE, span_of_row(&band, -1, start), band.above, TEXEL_SIZE);
        for (size_t y = 0; y < band.height; y++)
            shear_row(tile, FIRST + y * TEXEL_SIZE, span_of_row(&band, (ptrdiff_t)y, start),
                      band.filtered + y * stride + 1, band.channels);
        for (Diagonal *diagonal = tile; diagonal < tile + TILE_LENGTH; diagonal++)
            predict(&masks, diagonal - 2, diagonal - 1, diagonal);
        for (size_t y = 0; y < band.height; y++)
            unshear_row(tile, FIRST + y * TEXEL_SIZE, span_of_row(&band, (ptrdiff_t)y, start),
                        band.texels + y * band.width * TEXEL_SIZE, opaque);
        memcpy(diagonals, diagonals + TILE_LENGTH, CARRIED * sizeof *diagonals);
    }
}
