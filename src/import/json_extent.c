#include "import/json_extent.h"

#include "import/limits.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

enum {
    LONGEST_KEY = 64
};

typedef struct Container {
    const uint8_t *key; /* The start of the last string before it. */
    uint32_t commas;
} Container;

/* The quotation mark that closes the string at `start`, or the last byte if none does. */
static const uint8_t *string_end(const uint8_t *start, const uint8_t *end) {
    for (const uint8_t *quote = start; (quote = memchr(quote, '"', (size_t)(end - quote))); quote++) {
        const uint8_t *escape = quote;
        while (escape > start && escape[-1] == '\\')
            escape--;
        if ((quote - escape) % 2 == 0)
            return quote;
    }
    return end - 1;
}

static bool fail_items(const Container *container, const uint8_t *end, const char *path, Report *report) {
    if (!container->key)
        return report_fail(report, "%s: a list is past the limit of %" PRIu64 " items", path, MAX_JSON_ITEMS);
    ptrdiff_t length = string_end(container->key, end) - container->key;
    return report_fail(report, "%s: %.*s: it is past the limit of %" PRIu64 " items", path,
                       (int)(length < LONGEST_KEY ? length : LONGEST_KEY), container->key, MAX_JSON_ITEMS);
}

static bool check_containers(Bytes text, const char *path, Report *report) {
    Container open[JSON_PARSER_MAX_DEPTH + 1];
    open[0] = (Container){0};
    const uint8_t *end = text.data + text.size, *key = NULL;
    size_t depth = 0, total = 0;
    for (const uint8_t *at = text.data; at < end; at++) {
        if (*at == '"') {
            key = at + 1;
            at = string_end(key, end);
        } else if (*at == ',') {
            if (++open[depth].commas == MAX_JSON_ITEMS)
                return fail_items(&open[depth], end, path, report);
        } else if (*at == '[' || *at == '{') {
            if (depth == JSON_PARSER_MAX_DEPTH)
                return report_fail(report, "%s: brackets are nested too deeply; the limit is %d", path,
                                   JSON_PARSER_MAX_DEPTH);
            if (++total > MAX_JSON_CONTAINERS)
                return report_fail(report, "%s: its arrays and objects are past the limit of %" PRIu64, path,
                                   MAX_JSON_CONTAINERS);
            open[++depth] = (Container){key, 0};
        } else if (*at == ']' || *at == '}') {
            depth -= depth > 0;
        }
    }
    return true;
}

bool json_check_extent(Bytes text, const char *path, Report *report) {
    if (text.size > MAX_JSON_BYTES)
        return report_fail(report, "%s: its %zu bytes of JSON are past the limit of %" PRIu64, path, text.size,
                           MAX_JSON_BYTES);
    return check_containers(text, path, report);
}
