/* The text is read as masks with a bit for each of 64 bytes, so that only its tokens cost a branch. The method is that
 * of Langdale and Lemire, "Parsing Gigabytes of JSON per Second". */
#include "import/skim.h"

#include "base/text.h"
#include "import/limits.h"
#include "import/marks.h"

#include <inttypes.h>
#include <stdlib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    LONGEST_KEY = 64, /* In a message. */
    BLOCK_SIZE = 64,
    SQUARE_TO_CURLY = '[' ^ '{'
};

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
static uint64_t find_escaped(Skim *skim, uint64_t backslashes) {
    const uint64_t even = UINT64_C(0x5555555555555555);
    uint64_t first = skim->is_escaped, runs = backslashes & ~first, starts = runs & ~(runs << 1);
    uint64_t after_even = runs + (starts & even), after_odd = runs + (starts & ~even);
    skim->is_escaped = after_odd < runs;
    return first | (((after_even & ~even) | (after_odd & even)) & ~runs);
}

/* From each opening quotation mark to just before the closing one. */
static uint64_t find_strings(Skim *skim, uint64_t quotes) {
    uint64_t inside = quotes ^ skim->in_string;
#pragma GCC unroll 6
    for (int shift = 1; shift < BLOCK_SIZE; shift *= 2)
        inside ^= inside << shift;
    skim->in_string = inside >> (BLOCK_SIZE - 1);
    return inside;
}

static uint64_t find_tokens(Skim *skim, const uint8_t block[BLOCK_SIZE]) {
    uint64_t quotes = find_bytes(block, '"', 0) & ~find_escaped(skim, find_bytes(block, '\\', 0));
    uint64_t strings = find_strings(skim, quotes);
    if (strings == UINT64_MAX && !quotes)
        return 0;
    uint64_t brackets = find_bytes(block, '{', SQUARE_TO_CURLY) | find_bytes(block, '}', SQUARE_TO_CURLY);
    uint64_t gaps = find_bytes(block, ' ', 0) | find_bytes(block, 0x1f, 0x1f) | find_bytes(block, ',', 0) |
                    find_bytes(block, ':', 0);
    uint64_t scalars = ~(strings | quotes | brackets | gaps), continued = scalars << 1 | skim->in_scalar;
    skim->in_scalar = scalars >> (BLOCK_SIZE - 1);
    return (quotes & strings) | (brackets & ~strings) | (scalars & ~continued);
}

/* Within a data URI. */
static bool pass_plain_stride(Skim *skim) {
    const uint8_t *start = skim->next_block;
    if (!skim->in_string || skim->end - start < SWEEP_STRIDE || start[SWEEP_STRIDE - 1] == '\\' ||
        memchr(start, '"', SWEEP_STRIDE))
        return false;
    skim->next_block += SWEEP_STRIDE;
    skim->is_escaped = false;
    return true;
}

static void find_next_tokens(Skim *skim) {
    while (!skim->starts && skim->next_block < skim->end) {
        if ((uintptr_t)skim->next_block % SWEEP_STRIDE < BLOCK_SIZE) {
            sweep_advance(&skim->sweep, skim->next_block);
            if (pass_plain_stride(skim))
                continue;
        }
        uint8_t padded[BLOCK_SIZE];
        const uint8_t *bytes = skim->block = skim->next_block;
        size_t size = skim->end - bytes < BLOCK_SIZE ? (size_t)(skim->end - bytes) : BLOCK_SIZE;
        if (size < BLOCK_SIZE)
            bytes = memcpy(memset(padded, ' ', sizeof padded), bytes, size);
        skim->starts = find_tokens(skim, bytes);
        skim->next_block += size;
    }
}

/* ---- Tokens ---- */

static inline void take_token(Skim *skim) {
    if (!skim->starts)
        find_next_tokens(skim);
    skim->token = skim->starts ? skim->block + __builtin_ctzll(skim->starts) : NULL;
    skim->starts &= skim->starts - 1;
}

static inline bool is_at(const Skim *skim, char bracket) {
    return skim->token && (*skim->token | SQUARE_TO_CURLY) == bracket;
}

static void fail_items(const Skim *skim, const uint8_t *key) {
    int length = 0;
    while (key && length < LONGEST_KEY && key + length < skim->end && (key[length] != '"' || key[length - 1] == '\\'))
        length++;
    report_set_error(skim->report, "%s: %.*s%s is past the limit of %" PRIu64 " items", skim->path, length,
                     key ? (const char *)key : "", key ? ": it" : "a list", MAX_JSON_ITEMS);
}

static void fail_limit(Skim *skim) {
    if (skim->total == MAX_JSON_VALUES)
        report_set_error(skim->report, "%s: its keys and values are past the limit of %" PRIu64, skim->path,
                         MAX_JSON_VALUES);
    else if (!skim->open[skim->depth].room)
        fail_items(skim, skim->open[skim->depth].key);
    else
        report_set_error(skim->report, "%s: brackets are nested too deeply; the limit is %d", skim->path,
                         JSON_PARSER_MAX_DEPTH);
    skim->token = NULL;
    skim->is_within_limits = false;
}

/* Passes the token, which there must be. */
static inline void advance(Skim *skim) {
    SkimContainer *container = &skim->open[skim->depth];
    bool opens = is_at(skim, '{');
    if (is_at(skim, '}')) {
        skim->depth--;
    } else if (skim->total == MAX_JSON_VALUES || !container->room || (opens && skim->depth == JSON_PARSER_MAX_DEPTH)) {
        fail_limit(skim);
        return;
    } else {
        skim->total++;
        container->room--;
        skim->last_string = *skim->token == '"' ? skim->token + 1 : skim->last_string;
        if (opens)
            skim->open[++skim->depth] = (SkimContainer){skim->last_string, MAX_JSON_ITEMS << (*skim->token == '{')};
    }
    if (skim->depth)
        take_token(skim);
    else
        skim->token = NULL;
}

void skim_begin(Skim *skim, Bytes text, Sweep sweep, const char *path, Report *report) {
    memset(skim, 0, offsetof(Skim, open));
    skim->open[0] = (SkimContainer){.room = 1};
    skim->next_block = text.data + json_mark_size(text);
    skim->end = text.data + text.size;
    skim->sweep = sweep;
    skim->path = path;
    skim->report = report;
    skim->is_within_limits =
        text.size <= MAX_JSON_BYTES || report_fail(report, "%s: its %zu bytes of JSON are past the limit of %" PRIu64,
                                                   path, text.size, MAX_JSON_BYTES);
    if (skim->is_within_limits)
        take_token(skim);
}

bool skim_check(Bytes text, Sweep sweep, const char *path, Report *report) {
    Skim skim;
    skim_begin(&skim, text, sweep, path, report);
    skim_skip(&skim);
    return skim.is_within_limits;
}

/* ---- Values ---- */

void skim_skip(Skim *skim) {
    if (!skim->token || is_at(skim, '}'))
        return;
    size_t depth = skim->depth;
    do
        advance(skim);
    while (skim->token && skim->depth > depth);
}

/* Passes a value. NULL unless more follows it, which keeps a reader of a number or a string within the text. */
static const uint8_t *take_value(Skim *skim) {
    const uint8_t *value = skim->token;
    skim_skip(skim);
    return skim->token != value && skim->token ? value : NULL;
}

bool skim_is_present(Skim *skim) {
    const uint8_t *value = take_value(skim);
    return value && *value != 'n';
}

uint32_t skim_item_count(Skim *skim) {
    bool is_array = skim->token && *skim->token == '[';
    skim_skip(skim);
    return is_array && skim->token ? (uint32_t)MAX_JSON_ITEMS - skim->open[skim->depth + 1].room : 0;
}

double skim_number(Skim *skim, double fallback) {
    const uint8_t *value = take_value(skim), *at = value;
    if (!value || (*value != '-' && (*value < '0' || *value > '9')))
        return fallback;
    /* Nearly all are small integers, on which strtod spends more than all the rest of a skim does. */
    uint32_t integer = 0;
    for (; *at >= '0' && *at <= '9' && integer < UINT32_MAX / 10; at++)
        integer = 10 * integer + *at - '0';
    bool is_whole = *at == ',' || *at == '}' || *at == ']' || *at <= ' ';
    return is_whole ? integer : strtod_l((const char *)value, NULL, c_locale());
}

bool skim_is_nonzero(Skim *skim) {
    const uint8_t *at = take_value(skim);
    while (at && (*at == '-' || *at == '0' || *at == '.'))
        at++;
    return at && *at >= '1' && *at <= '9';
}

uint8_t json_unescape(const uint8_t **at, const uint8_t *end) {
    uint8_t letter = *++*at;
    char digits[5] = {0};
    if (letter != 'u' || end - *at < 5)
        return letter == '/' ? '/' : letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : '?';
    memcpy(digits, *at + 1, 4);
    *at += 4;
    unsigned long code = strtoul(digits, NULL, 16);
    return code > 0 && code <= '~' ? (uint8_t)code : '?';
}

void skim_text(Skim *skim, char text[SKIM_TEXT_SIZE]) {
    const uint8_t *at = take_value(skim), *end = skim->token;
    size_t length = 0;
    if (at && *at == '"')
        for (at++; at < end && *at != '"' && length < SKIM_TEXT_SIZE; at++)
            text[length++] = (char)(*at == '\\' ? json_unescape(&at, end) : *at);
    text[length % SKIM_TEXT_SIZE] = '\0';
}

Bytes skim_literal(Skim *skim) {
    const uint8_t *start = take_value(skim);
    if (!start || *start != '"')
        return (Bytes){0};
    return (Bytes){start, (size_t)((const uint8_t *)memrchr(start, '"', (size_t)(skim->token - start)) + 1 - start)};
}

bool skim_next(Skim *skim, SkimLoop *loop) {
    if (loop->bracket) {
        if (!skim->token || *skim->token != loop->bracket) {
            skim_skip(skim);
            return false;
        }
        *loop = (SkimLoop){.has_keys = loop->bracket == '{'};
        advance(skim);
    } else if (skim->token == loop->value) {
        skim_skip(skim);
    }
    if (is_at(skim, '}')) {
        advance(skim);
        return false;
    }
    if (loop->has_keys)
        skim_text(skim, skim->key);
    loop->value = skim->token;
    loop->count++;
    return skim->token != NULL;
}
