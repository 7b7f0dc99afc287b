#include "base/file.h"
#include "base/threads.h"
#include "support/workspace.h"

#include <errno.h>

static void report_keeps_the_first_failure_on_one_line(void **state) {
    (void)state;
    Report *report = fluence_report_create(false);
    assert_null(fluence_report_error(report));
    report_set_error(report, "%s: broken", "a\nb");
    report_set_error(report, "a consequence");
    assert_string_equal(fluence_report_error(report), "a?b: broken");
    fluence_report_destroy(report);
}

static void report_gathers_warnings_by_code(void **state) {
    (void)state;
    Report *report = fluence_report_create(false);
    for (int i = 0; i < 3; i++)
        assert_true(report_warn(report, "odd-mesh", "mesh %d", i / 2));
    assert_int_equal(fluence_report_message_count(report), 1);
    assert_int_equal(fluence_report_message(report, 0).count, 3);
    assert_string_equal(fluence_report_message(report, 0).text, "mesh 0; mesh 1");
    fluence_report_destroy(report);
}

static void report_keeps_a_text_that_is_part_of_another(void **state) {
    (void)state;
    Report *report = fluence_report_create(false);
    for (const char *const *path = (const char *[]){"11.part", "1.part", "11.part", "1.part", NULL}; *path; path++)
        report_note(report, "odd-file", "%s is odd", *path);
    assert_string_equal(fluence_report_message(report, 0).text, "11.part is odd; 1.part is odd");
    fluence_report_destroy(report);
}

static void strict_report_fails_on_warnings_and_not_on_notes(void **state) {
    (void)state;
    Report *report = fluence_report_create(true);
    report_note(report, "choice", "took the CPU");
    assert_null(fluence_report_error(report));
    assert_false(report_warn(report, "odd-mesh", "mesh 0"));
    assert_contains(fluence_report_error(report), "mesh 0");
    fluence_report_destroy(report);
}

static void arena_aligns_and_refuses_overflow(void **state) {
    (void)state;
    Report *report = fluence_report_create(false);
    Arena arena = {0};
    assert_int_equal((uintptr_t)arena_allocate(&arena, 3, 5, report) % 64, 0);
    assert_null(fluence_report_error(report));
    assert_null(arena_allocate(&arena, SIZE_MAX / 2 + 2, 2, report));
    assert_contains(fluence_report_error(report), "out of memory");
    arena_release(&arena);
    fluence_report_destroy(report);
}

static bool count_visits(void *context, size_t begin, size_t end, uint32_t worker) {
    int *visits = context;
    for (size_t i = begin; i < end; i++)
        visits[i]++;
    return worker < 4;
}

static void parallel_for_visits_each_item_once(void **state) {
    (void)state;
    int visits[1001] = {0};
    assert_true(parallel_for(4, 1000, 7, count_visits, visits));
    for (int i = 0; i <= 1000; i++)
        assert_int_equal(visits[i], i < 1000);
}

static void only_regular_files_are_mapped(void **state) {
    (void)state;
    Bytes file;
    workspace_write("plain", "abc");
    assert_int_equal(file_map("plain", &file), 0);
    assert_int_equal(file.size, 3);
    assert_memory_equal(file.data, "abc", 3);
    file_unmap(&file);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_int_equal(file_map("pipe", &file), EINVAL);
    assert_int_equal(file_map(".", &file), EISDIR);
    assert_int_equal(file_map("absent", &file), ENOENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(report_keeps_the_first_failure_on_one_line),
        cmocka_unit_test(report_gathers_warnings_by_code),
        cmocka_unit_test(report_keeps_a_text_that_is_part_of_another),
        cmocka_unit_test(strict_report_fails_on_warnings_and_not_on_notes),
        cmocka_unit_test(arena_aligns_and_refuses_overflow),
        cmocka_unit_test(parallel_for_visits_each_item_once),
        workspace_test(only_regular_files_are_mapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
