/* The text is read as masks with a bit for each of 64 bytes, so that only its brackets cost a branch. The method is
 * that of Langdale and Lemire, "Parsing Gigabytes of JSON per Second". */
#include "import/json_extent.h"

#include "import/limits.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    LONGEST_KEY = 64,
    BLOCK_SIZE = 64
};

typedef struct Container {
    const uint8_t *key; /* The start of the last string before it. */
    uint64_t commas;
} Container;

typedef struct Scan {
    const uint8_t *end;
    const char *path;
    Report *report;
    bool in_string, is_escaped; /* Of the next byte. */
    bool is_over;               /* The root has closed, and the parser will go no further. */
    const uint8_t *key;
    size_t depth, total;
    Container open[JSON_PARSER_MAX_DEPTH + 1];
} Scan;

/* ---- Masks ---- */

/* Where a byte is `wanted`, once the bits of `ignored` are set in it. */
static inline uint64_t find_bytes(const uint8_t block[BLOCK_SIZE], char wanted, char ignored) {
    uint64_t mask = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_SIZE; i += 16) {
        __m128i bytes = _mm_or_si128(_mm_loadu_si128((const __m128i *)(block + i)), _mm_set1_epi8(ignored));
        mask |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))) << i;
    }
#else
    for (int i = 0; i < BLOCK_SIZE; i++)
        mask |= (uint64_t)((block[i] | ignored) == wanted) << i;
#endif
    return mask;
}

/* The bytes that follow an odd run of backslashes. Adding its first bit to a run carries to the byte after it. */
static uint64_t find_escaped(Scan *scan, uint64_t backslashes) {
    const uint64_t even = UINT64_C(0x5555555555555555);
    uint64_t first = scan->is_escaped, runs = backslashes & ~first, starts = runs & ~(runs << 1);
    uint64_t after_even = runs + (starts & even), after_odd = runs + (starts & ~even);
    scan->is_escaped = after_odd < runs;
    return first | (((after_even & ~even) | (after_odd & even)) & ~runs);
}

/* From each opening quotation mark to just before the closing one. */
static uint64_t find_strings(Scan *scan, uint64_t quotes) {
    uint64_t inside = quotes ^ scan->in_string;
#pragma GCC unroll 6
    for (int shift = 1; shift < BLOCK_SIZE; shift *= 2)
        inside ^= inside << shift;
    scan->in_string = inside >> (BLOCK_SIZE - 1);
    return inside;
}

/* ---- Counts ---- */

static bool fail_items(const Scan *scan, const uint8_t *key) {
    if (!key)
        return report_fail(scan->report, "%s: a list is past the limit of %" PRIu64 " items", scan->path,
                           MAX_JSON_ITEMS);
    int length = 0;
    while (length < LONGEST_KEY && key + length < scan->end && (key[length] != '"' || key[length - 1] == '\\'))
        length++;
    return report_fail(scan->report, "%s: %.*s: it is past the limit of %" PRIu64 " items", scan->path, length, key,
                       MAX_JSON_ITEMS);
}

static inline bool add_commas(Scan *scan, uint64_t commas) {
    Container *container = &scan->open[scan->depth];
    container->commas += (uint64_t)__builtin_popcountll(commas);
    return container->commas < MAX_JSON_ITEMS || fail_items(scan, container->key);
}

static inline void note_key(Scan *scan, const uint8_t *place, uint64_t string_starts) {
    scan->key = string_starts ? place + BLOCK_SIZE - __builtin_clzll(string_starts) : scan->key;
}

static bool open_container(Scan *scan) {
    if (scan->depth == JSON_PARSER_MAX_DEPTH)
        return report_fail(scan->report, "%s: brackets are nested too deeply; the limit is %d", scan->path,
                           JSON_PARSER_MAX_DEPTH);
    if (++scan->total > MAX_JSON_CONTAINERS)
        return report_fail(scan->report, "%s: its arrays and objects are past the limit of %" PRIu64, scan->path,
                           MAX_JSON_CONTAINERS);
    scan->open[++scan->depth] = (Container){scan->key, 0};
    return true;
}

/* `block` holds the bytes at `place`. */
static bool scan_block(Scan *scan, const uint8_t *place, const uint8_t block[BLOCK_SIZE]) {
    const char square_to_curly = '[' ^ '{';
    uint64_t quotes = find_bytes(block, '"', 0) & ~find_escaped(scan, find_bytes(block, '\\', 0));
    uint64_t strings = find_strings(scan, quotes), commas = find_bytes(block, ',', 0) & ~strings;
    uint64_t opening = find_bytes(block, '{', square_to_curly), closing = find_bytes(block, '}', square_to_curly);
    for (uint64_t brackets = (opening | closing) & ~strings; brackets; brackets &= brackets - 1) {
        uint64_t bracket = brackets & -brackets, before = bracket - 1;
        if (!add_commas(scan, commas & before))
            return false;
        commas &= ~before;
        note_key(scan, place, quotes & strings & before);
        if (opening & bracket) {
            if (!open_container(scan))
                return false;
        } else if (scan->depth > 1) {
            scan->depth--;
        } else {
            scan->is_over = true;
            return true;
        }
    }
    note_key(scan, place, quotes & strings);
    return add_commas(scan, commas);
}

static bool scan_stride(Scan *scan, const uint8_t *start, size_t size) {
    /* Within a data URI. */
    if (scan->in_string && start[size - 1] != '\\' && !memchr(start, '"', size)) {
        scan->is_escaped = false;
        return true;
    }
    for (size_t at = 0; at < size && !scan->is_over; at += BLOCK_SIZE) {
        uint8_t padded[BLOCK_SIZE];
        const uint8_t *block = start + at;
        if (size - at < BLOCK_SIZE)
            block = memcpy(memset(padded, ' ', sizeof padded), block, size - at);
        if (!scan_block(scan, start + at, block))
            return false;
    }
    return true;
}

bool json_check_extent(Bytes text, Sweep sweep, const char *path, Report *report) {
    if (text.size > MAX_JSON_BYTES)
        return report_fail(report, "%s: its %zu bytes of JSON are past the limit of %" PRIu64, path, text.size,
                           MAX_JSON_BYTES);
    Scan scan = {.end = text.data + text.size, .path = path, .report = report};
    for (size_t at = 0; at < text.size && !scan.is_over; at += SWEEP_STRIDE) {
        sweep_advance(&sweep, text.data + at);
        if (!scan_stride(&scan, text.data + at, text.size - at < SWEEP_STRIDE ? text.size - at : SWEEP_STRIDE))
            return false;
    }
    return true;
}
