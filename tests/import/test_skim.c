/* A skim reads blocks of bytes, so strings and escapes are tried across all of their edges. */
#include "import/limits.h"
#include "import/skim.h"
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
    bool passed = skim_check((Bytes){(const uint8_t *)text, (size_t)(end - text)}, (Sweep){0}, "a", report);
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

static Skim *skim_of(const char *json) {
    static Skim skim;
    skim_begin(&skim, (Bytes){(const uint8_t *)json, strlen(json)}, (Sweep){0}, "a", NULL);
    return &skim;
}

static void assert_read_as_parsed(Skim *skim, json_t *value, int reader) {
    char found[SKIM_TEXT_SIZE];
    const char *string = json_string_value(value);
    if (reader == 0) {
        assert_near(skim_number(skim, -7), json_is_number(value) ? json_number_value(value) : -7, 0);
    } else if (reader == 1) {
        assert_int_equal(skim_is_nonzero(skim), json_number_value(value) != 0);
    } else if (reader == 2) {
        assert_int_equal(skim_item_count(skim), json_array_size(value));
    } else if (reader == 3) {
        assert_int_equal(skim_is_present(skim), !json_is_null(value));
    } else if (reader == 4) {
        skim_text(skim, found);
        assert_string_equal(found, string ? string : "");
    } else if (reader == 5) {
        Bytes literal = skim_literal(skim);
        json_t *again = json_loadb((const char *)literal.data, literal.size, JSON_DECODE_ANY, NULL);
        assert_true(string ? json_equal(again, value) : literal.size == 0);
        json_decref(again);
    }
}

static void values_are_those_that_the_parser_reads(void **state) {
    (void)state;
    static const char MEMBERS[] =
        "\"a\":0,\"b\" : 4294967295 ,\"\\u0063\":12345678901234567890,\"d\":-0.0e5,\"e\":0.3e1,\"f\":-2,\"g\":null,\r\n"
        "\"h\":true,\"i\":\"\\/"
        "x\\u0020]\"\t,\"j\":[[1,2],{\"a\":[]},\"[\"],\"k\":{\"a\":1},\"l\":[],\"m\":\"\",\"n\":0.01}";
    for (size_t padding = 0; padding < 64; padding++) {
        stpcpy(repeat(stpcpy(text, "\xef\xbb\xbf{"), " ", padding), MEMBERS);
        json_t *root = json_loads(text + 3, JSON_DECODE_INT_AS_REAL, NULL);
        for (int reader = 0; reader < 7; reader++) {
            Skim *skim = skim_of(text);
            void *at = json_object_iter(root);
            FOR_EACH_MEMBER(skim, member) {
                assert_string_equal(skim->key, json_object_iter_key(at));
                assert_read_as_parsed(skim, json_object_iter_value(at), reader);
                at = json_object_iter_next(root, at);
            }
            assert_null(at);
        }
        assert_int_equal(json_object_size(root), 14);
        json_decref(root);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_is_exact_after_any_strings),
        cmocka_unit_test(values_are_those_that_the_parser_reads),
        cmocka_unit_test(items_are_exact_and_their_list_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
