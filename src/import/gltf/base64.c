#include "import/gltf/base64.h"

#include "base/text.h"
#include "import/marks.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONG_RUN = 1024,
    LONGEST_HEADER = 128,
    REFERENCE_MARK = '@' /* Of neither alphabet. The run's index follows, in decimal. */
};

static const char OPENING[] = "\"data:", HEADER_END[] = ";base64,";

/* What comes before the next quotation mark. Empty if there is none, or after an escape of JSON's or a URI's kind. */
static Bytes plain_string(Bytes text, const uint8_t *start) {
    const uint8_t *quote = memchr(start, '"', (size_t)(text.data + text.size - start));
    size_t size = quote ? (size_t)(quote - start) : 0;
    return (Bytes){start, memchr(start, '\\', size) || memchr(start, '%', size) ? 0 : size};
}

Bytes base64_digits(Bytes uri) {
    size_t header_size = uri.size < LONGEST_HEADER ? uri.size : LONGEST_HEADER;
    const uint8_t *mark = memmem(uri.data, header_size, HEADER_END, strlen(HEADER_END));
    if (!mark || !bytes_have_mark(uri, 0, OPENING + 1))
        return (Bytes){0};
    const uint8_t *digits = mark + strlen(HEADER_END);
    return (Bytes){digits, (size_t)(uri.data + uri.size - digits)};
}

/* The digits of the data URI whose string opens at `quote`. Empty if it is short or has escapes. */
static Bytes plain_run(Bytes text, const uint8_t *quote) {
    if (quote > text.data && quote[-1] == '\\')
        return (Bytes){0};
    Bytes uri = plain_string(text, quote + 1);
    return uri.size < LONG_RUN ? (Bytes){0} : base64_digits(uri);
}

Bytes base64_lift(Bytes text, LiftedRuns *lifted, Arena *arena, Report *report) {
    const uint8_t *copied = text.data, *next = text.data, *end = text.data + text.size;
    uint8_t *copy = NULL, *out = NULL;
    while ((next = memmem(next, (size_t)(end - next), OPENING, strlen(OPENING)))) {
        Bytes run = plain_run(text, next++);
        if (!run.size)
            continue;
        if (!copy) {
            copy = out = ARENA_NEW(arena, uint8_t, text.size, report);
            lifted->runs = ARENA_NEW(arena, Bytes, text.size / LONG_RUN, report);
        }
        if (!copy || !lifted->runs)
            return (Bytes){0};
        out = mempcpy(out, copied, (size_t)(run.data - copied));
        out += snprintf((char *)out, run.size, "%c%zu", REFERENCE_MARK, lifted->count);
        lifted->runs[lifted->count++] = run;
        copied = next = run.data + run.size;
    }
    if (!copy)
        return text;
    out = mempcpy(out, copied, (size_t)(end - copied));
    return (Bytes){copy, (size_t)(out - copy)};
}

Bytes base64_take(LiftedRuns *lifted, Bytes data) {
    if (data.size == 0 || data.data[0] != REFERENCE_MARK)
        return data;
    size_t index = strtoul((const char *)data.data + 1, NULL, 10);
    size_t size = index < lifted->count ? __atomic_exchange_n(&lifted->runs[index].size, 0, __ATOMIC_RELAXED) : 0;
    return size ? (Bytes){lifted->runs[index].data, size} : data;
}

bool base64_decode(Bytes digits, uint8_t *out, size_t *size) {
    static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t values[256];
    memset(values, 0xff, sizeof values);
    for (uint32_t i = 0; i < 64; i++)
        values[(uint8_t)ALPHABET[i]] = i;
    values['-'] = 62;
    values['_'] = 63;

    const uint8_t *in = digits.data, *end = in + digits.size, *start = out;
    for (; end - in >= 4; in += 4) {
        uint32_t group = values[in[0]] << 18 | values[in[1]] << 12 | values[in[2]] << 6 | values[in[3]];
        if (group >> 24)
            break;
        *out++ = (uint8_t)(group >> 16);
        *out++ = (uint8_t)(group >> 8);
        *out++ = (uint8_t)group;
    }
    for (uint32_t bits = 0, bit_count = 0; in < end; in++) {
        if (values[*in] >= 64) {
            if (*in != '=' && !isspace_l(*in, c_locale()))
                return false;
            continue;
        }
        bits = bits << 6 | values[*in];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *out++ = (uint8_t)(bits >> bit_count);
        }
    }
    *size = (size_t)(out - start);
    return true;
}
