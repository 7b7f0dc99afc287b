#include "base/output_file.h"
#include "support/workspace.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

static bool write_text(const char *path, const char *text) {
    Report *report = fluence_report_create(false);
    bool ok = fluence_check_writable(path, report) && fluence_write_file(path, text, strlen(text), report);
    fluence_report_destroy(report);
    return ok;
}

static struct stat status_of(const char *path) {
    struct stat status = {0};
    assert_int_equal(lstat(path, &status), 0);
    return status;
}

static void creates_folders_and_an_ordinary_file(void **state) {
    (void)state;
    umask(027);
    assert_true(write_text("a//b/./c.txt", "hello"));
    assert_file_holds("a/b/c.txt", "hello");
    assert_int_equal(status_of("a/b/c.txt").st_mode & ACCESSPERMS, 0640);
    assert_int_equal(workspace_count("a/b"), 1);
}

static void replacing_keeps_permissions(void **state) {
    (void)state;
    workspace_write("private", "a longer old text");
    assert_int_equal(chmod("private", 0600), 0);
    assert_true(write_text("private", "new"));
    assert_file_holds("private", "new");
    assert_int_equal(status_of("private").st_mode & ACCESSPERMS, 0600);
}

static void links_stay_links(void **state) {
    (void)state;
    assert_int_equal(mkdir("links", 0700), 0);
    assert_int_equal(symlink("../renders/1.txt", "links/latest"), 0);
    assert_true(write_text("links/latest", "while dangling"));
    assert_true(write_text("links/latest", "once present"));
    assert_true(S_ISLNK(status_of("links/latest").st_mode));
    assert_file_holds("renders/1.txt", "once present");
}

static void pipes_are_written_in_place(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(write_text("pipe", "through"));
    char text[16] = "";
    assert_int_equal(read(reader, text, sizeof text - 1), 7);
    close(reader);
    assert_string_equal(text, "through");
    assert_true(S_ISFIFO(status_of("pipe").st_mode));
}

static void redirected_standard_output_is_appended_to(void **state) {
    (void)state;
    workspace_write("log", "before, ");
    int saved = dup(STDOUT_FILENO), log = open("log", O_WRONLY | O_APPEND);
    dup2(log, STDOUT_FILENO);
    bool ok = write_text("/dev/stdout", "after");
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(log);
    assert_true(ok);
    assert_file_holds("log", "before, after");
}

static void a_failed_write_changes_nothing(void **state) {
    (void)state;
    workspace_write("old", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool replaced = write_text("old", "too long"), created = write_text("new/folder/file", "too long");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(replaced);
    assert_false(created);
    assert_file_holds("old", "old");
    assert_int_equal(workspace_count("."), 1);
}

static void checking_names_the_cause_and_leaves_nothing(void **state) {
    (void)state;
    workspace_write("plain", "");
    assert_int_equal(symlink("loop", "loop"), 0);
    const char *const cases[][2] = {
        {"plain/a.png", "Not a directory"}, {".", "Is a directory"}, {"new/", "Is a directory"},
        {"loop", "symbolic links"},         {"", "No such file"},    {"new/folder/a.png", NULL}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Report *report = fluence_report_create(false);
        assert_int_equal(fluence_check_writable(cases[i][0], report), !cases[i][1]);
        if (cases[i][1])
            assert_contains(fluence_report_error(report), cases[i][1]);
        fluence_report_destroy(report);
    }
    assert_int_equal(workspace_count("."), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(creates_folders_and_an_ordinary_file),
        workspace_test(replacing_keeps_permissions),
        workspace_test(links_stay_links),
        workspace_test(pipes_are_written_in_place),
        workspace_test(redirected_standard_output_is_appended_to),
        workspace_test(a_failed_write_changes_nothing),
        workspace_test(checking_names_the_cause_and_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
