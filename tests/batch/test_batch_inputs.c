/* Which models a batch takes, and what it calls their folders. */
#include "batch/batches.h"

static void a_folder_is_searched_for_models(void **state) {
    (void)state;
    write_models(2);
    mkdir("models/deeper", 0700);
    write_model("models/deeper/LOUD.GLTF");
    workspace_write("models/._0.gltf", "a resource fork");
    workspace_write("models/notes.json", "{}");
    assert_int_equal(symlink("..", "models/deeper/loop"), 0);
    run_expecting(0, TINY "models/ ./models/../models/1.gltf");
    assert_set_has(3, 3);
    assert_true(exists("set/LOUD/000.png"));
}

static void the_set_may_lie_among_the_models_and_be_resumed_from_anywhere(void **state) {
    (void)state;
    write_models(2);
    run_expecting(0, TINY ".");
    assert_int_equal(chdir("models"), 0);
    run_expecting(0, TINY ".. --out-dir ../set/");
    assert_int_equal(chdir(".."), 0);
    assert_contains(out, "2 models, 0 rendered, 2 already done");
}

static void a_list_is_read_as_people_save_it(void **state) {
    (void)state;
    write_models(3);
    write_model("with space.gltf");
    workspace_write("list", "\xEF\xBB\xBFmodels/0.gltf \r\n\r\n# a remark\n\t\"with space.gltf\"\rmodels/2.gltf");
    run_expecting(0, TINY "--from list");
    assert_set_has(3, 3);
    assert_true(exists("set/with space/000.png"));

    assert_non_null(freopen("list", "r", stdin));
    run_expecting(0, TINY "--from - models/1.gltf");
    assert_contains(out, "4 models, 1 rendered, 3 already done");

    workspace_write("list", ".\\models\\0.gltf\r\n\xC3\xA9.gltf\r\n");
    write_model("\xC3\xA9.gltf");
    run_expecting(0, TINY "--from list");
    assert_contains(out, "2 models, 1 rendered, 1 already done");

    write_formatted("list", "\xFF\xFEm%co%c", 0, 0);
    run_expecting(1, TINY "--from list");
    assert_contains(err, "save it as UTF-8");
    workspace_write("list", "\n");
    run_expecting(1, TINY "--from list");
    assert_contains(err, "there are no models");
}

static void models_of_one_name_get_folders_of_their_own(void **state) {
    (void)state;
    static const char *const inputs[] = {"a/\xC3\xA9t.gltf", "b/\xC3\xA9t.gltf", "b/\xC3\x89T.gltf"};
    mkdir("a", 0700);
    mkdir("b", 0700);
    char names[3][256];
    for (int i = 0; i < 3; i++)
        write_model(inputs[i]);
    run_expecting(0, TINY "a b");
    assert_set_has(3, 3);
    for (int i = 0; i < 3; i++) {
        snprintf(names[i], sizeof *names, "%s", file_of(inputs[i], "000.png"));
        assert_non_null(strchr(names[i], '-'));
    }
    assert_int_equal(rename("set", "first"), 0);
    run_expecting(0, TINY "b a");
    for (int i = 0; i < 3; i++)
        assert_string_equal(file_of(inputs[i], "000.png"), names[i]);
}

static void a_later_model_never_takes_a_name_that_is_in_use(void **state) {
    (void)state;
    write_models(1);
    write_gltf("0.gltf", 9, TRIANGLE_DATA, "");
    run_expecting(0, TINY "models");
    run_expecting(0, TINY "0.gltf");
    assert_contains(err, "to files at other paths");
    run_expecting(0, TINY "0.gltf models");
    assert_contains(out, "2 already done");
    assert_string_equal(file_of("models/0.gltf", "000.png"), "set/0/000.png");
    assert_false(have_same_bytes(file_of("0.gltf", "transforms.json"), "set/0/transforms.json"));
}

static void odd_names_stay_within_the_folder(void **state) {
    (void)state;
    char longest[256] = "";
    memset(longest, 'x', 250);
    snprintf(longest + 250, sizeof longest - 250, ".gltf");
    const char *const inputs[] = {"...gltf", ".gltf", "results.jsonl.gltf", "%s%n\x1B:.gltf", "\xFF.gltf", longest};
    FILE *list = fopen("list", "w");
    for (size_t i = 0; i < 6; i++) {
        write_model(inputs[i]);
        fprintf(list, "%s\n", inputs[i]);
    }
    fclose(list);
    run_expecting(0, TINY "--from list");
    assert_null(strchr(err, '\x1B'));
    assert_set_has(6, 6);
    assert_string_equal(file_of("...gltf", "000.png"), "set/__/000.png");
    assert_string_equal(file_of(inputs[3], "000.png"), "set/%s%n__/000.png");
    run_expecting(0, TINY "--from list");
    assert_contains(out, "6 already done");
}

static void run_shards(const char *flags) {
    pid_t shards[4];
    for (int i = 0; i < 4; i++) {
        char line[256];
        snprintf(line, sizeof line, TINY "models --shard %d/4 %s", i, flags);
        shards[i] = program_start(PROGRAM, line, "err");
    }
    for (int i = 0; i < 4; i++)
        finish_expecting(0, shards[i]);
    assert_set_has(50, 50);
}

static void shards_share_one_folder_at_once(void **state) {
    (void)state;
    write_models(50);
    run_expecting(0, TINY "models --shard 3/4");
    assert_set_has(12, 12);
    run_shards("");
    /* Now each rewrites the journal while others append to it. */
    run_shards("--seed 1");
    run_expecting(0, TINY "models --seed 1");
    assert_contains(out, "50 already done");
    run_expecting(0, TINY "models --seed 1 --shard 70/80");
    assert_contains(out, "0 models");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_folder_is_searched_for_models),
        workspace_test(the_set_may_lie_among_the_models_and_be_resumed_from_anywhere),
        workspace_test(a_list_is_read_as_people_save_it),
        workspace_test(models_of_one_name_get_folders_of_their_own),
        workspace_test(a_later_model_never_takes_a_name_that_is_in_use),
        workspace_test(odd_names_stay_within_the_folder),
        workspace_test(shards_share_one_folder_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
