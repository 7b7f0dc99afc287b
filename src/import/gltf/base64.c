#include "import/gltf/base64.h"

#include "base/text.h"
#include "import/marks.h"
#include "import/skim.h"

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

static bool has_percent_sign(const uint8_t *text, size_t size) {
    static const char ESCAPED[] = "\\u0025";
    return memchr(text, '%', size) || (memchr(text, '\\', size) && memmem(text, size, ESCAPED, strlen(ESCAPED)));
}

/* What comes before the next quotation mark. Empty if there is none or it is escaped, or after a URI's own escape. */
static Bytes plain_string(Bytes text, const uint8_t *start) {
    const uint8_t *quote = memchr(start, '"', (size_t)(text.data + text.size - start));
    size_t size = quote && quote[-1] != '\\' ? (size_t)(quote - start) : 0;
    return (Bytes){start, has_percent_sign(start, size) ? 0 : size};
}

Bytes base64_digits(Bytes uri) {
    size_t header_size = uri.size < LONGEST_HEADER ? uri.size : LONGEST_HEADER;
    const uint8_t *mark = memmem(uri.data, header_size, HEADER_END, strlen(HEADER_END));
    if (!mark || !bytes_have_mark(uri, 0, OPENING + 1))
        return (Bytes){0};
    const uint8_t *digits = mark + strlen(HEADER_END);
    return (Bytes){digits, (size_t)(uri.data + uri.size - digits)};
}

/* The digits of the data URI whose string opens at `quote`. Empty if it is short or not plain. */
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

/* An escape's bytes count as one each, less this at its backslash, so that the whole escape is a digit or none. */
static ptrdiff_t count_digits(const uint8_t *text, size_t size) {
    int32_t excess = 0;
    if (memchr(text, '\\', size))
        for (size_t i = 0; i < size; i++)
            excess += (uint8_t)((text[i] == '\\') * (2 - (text[i + 1] == '/') + 3 * (text[i + 1] == 'u')));
    return (ptrdiff_t)size - excess;
}

Bytes base64_skip(Bytes digits, size_t count, Sweep *sweep) {
    /* No byte counts as more than one, so a step of the digits still wanted cannot pass them. */
    for (ptrdiff_t wanted = (ptrdiff_t)count; wanted > 0 && digits.size > 0;) {
        size_t step = wanted < SWEEP_STRIDE ? (size_t)wanted : SWEEP_STRIDE;
        step = step < digits.size ? step : digits.size;
        wanted -= count_digits(digits.data, step);
        digits = (Bytes){digits.data + step, digits.size - step};
        sweep_advance(sweep, digits.data);
    }
    return digits;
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
    for (uint32_t bits = 0, bit_count = 0; in < end; in++) {
        for (; bit_count == 0 && end - in > 4; in += 4) {
            uint32_t group = values[in[0]] << 18 | values[in[1]] << 12 | values[in[2]] << 6 | values[in[3]];
            if (group >> 24)
                break;
            *out++ = (uint8_t)(group >> 16);
            *out++ = (uint8_t)(group >> 8);
            *out++ = (uint8_t)group;
        }
        uint8_t letter = *in == '\\' && end - in > 1 ? json_unescape(&in, end) : *in;
        if (values[letter] >= 64) {
            if (letter != '=' && !isspace_l(letter, c_locale()))
                return false;
            continue;
        }
        bits = bits << 6 | values[letter];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *out++ = (uint8_t)(bits >> bit_count);
        }
    }
    *size = (size_t)(out - start);
    return true;
}
