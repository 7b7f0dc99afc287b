/* The counting pass reads blocks of bytes, so strings and escapes are tried across all of their edges. */
#include "import/json_extent.h"
#include "import/limits.h"
#include "support/test.h"

#include <jansson.h>
#include <stdlib.h>

static char text[2 * MAX_JSON_ITEMS + (1 << 17)];
static uint32_t noise = 1;

static uint32_t below(uint32_t count) {
    noise = noise * 1664525 + 1013904223;
    return (noise >> 8) % count;
}

static char *repeat(char *at, const char *part, size_t count) {
    while (count--)
        at = stpcpy(at, part);
    return at;
}

/* An item whose strings hold all that must not count. Some are longer than a stride, with no quotation mark. */
static char *write_decoy(char *at) {
    static const char *const PARTS[] = {"\\\\", "\\n", "[", "{", "]", "}", ",", "a", "\\\""};
    at = stpcpy(repeat(at, " ", below(64)), "{\"");
    for (int string = 0; string < 2; string++) {
        for (uint32_t runs = below(8); runs > 0; runs--)
            at = repeat(at, PARTS[below(9)], below(4) ? below(40) : below(SWEEP_STRIDE / 2));
        at = stpcpy(at, string ? "\"}," : "\":\"");
    }
    return at;
}

/* NULL for a text that must pass. */
static void assert_verdict(const char *end, const char *cause) {
    Report *report = fluence_report_create(false);
    bool passed = json_check_extent((Bytes){(const uint8_t *)text, (size_t)(end - text)}, (Sweep){0}, "a", report);
    assert_int_equal(passed, !cause);
    if (cause)
        assert_contains(fluence_report_error(report), cause);
    fluence_report_destroy(report);
}

static void depth_is_exact_after_any_strings(void **state) {
    (void)state;
    for (int i = 0; i < 3000; i++) {
        char *deepest = repeat(write_decoy(stpcpy(text, "[")), "[", JSON_PARSER_MAX_DEPTH - 1);
        assert_verdict(deepest, NULL);
        assert_verdict(stpcpy(deepest, "{"), "nested too deeply");
    }
}

static void items_are_exact_and_their_list_is_named(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        char *at = stpcpy(repeat(stpcpy(text, "{\"first\":[1,2],\"a\\\"list\":"), " ", below(200)), "[");
        at = repeat(write_decoy(at), "0,", MAX_JSON_ITEMS - 2);
        assert_verdict(stpcpy(at, "[0,0]],\"last\":0}"), NULL);
        assert_verdict(stpcpy(at, "0,0]}"), "a: a\\\"list: it is past the limit of 4194304 items");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_is_exact_after_any_strings),
        cmocka_unit_test(items_are_exact_and_their_list_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
