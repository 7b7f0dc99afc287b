/* Limits are checked on the text, which must not be able to say one thing to that check and another to the importer. */
#include "gltf/model.h"

/* Nodes of a mesh of 2^24 vertices and 32 targets. Sixty-five copies of it are too many, and so are nine that morph. */
static void write_crowd(Model *model, int count, const char *node, const char *rest) {
    static char text[1 << 14];
    char *at = stpcpy(text, "{'asset': {'version': '2.0'}, 'accessors': [{'type': 'VEC3', 'count': 16777215}],"
                            " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'targets': [{}");
    for (int i = 1; i < 32; i++)
        at = stpcpy(at, ", {}");
    at = stpcpy(at, "]}]}], 'nodes': [");
    for (int i = 0; i < count; i++)
        at = stpcpy(stpcpy(at, i ? ", " : ""), node);
    at = stpcpy(stpcpy(stpcpy(at, "]"), rest), "}");
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    model_write(model, "crowd.gltf", text, (size_t)(at - text));
}

/* NULL for a file that must pass. */
static void assert_verdict(Model *model, const char *cause) {
    Report *report = fluence_report_create(false);
    double instances = 0;
    assert_int_equal(gltf_count_placed(model_path(model, "crowd.gltf"), &model->options, &instances, report), !cause);
    if (cause)
        assert_contains(fluence_report_error(report), cause);
    fluence_report_destroy(report);
}

static void keys_count_as_the_parser_reads_them(void **state) {
    static const char *const OWN_COPIES[] = {"{'mesh': 0, 'skin': 0}", "{'m\\u0065sh': 0.0e3, '\\u0073kin': 0}",
                                             "{'mesh': null, 'skin': null, 'mesh': 0, 'skin': 0}",
                                             "{'extras': {'mesh': 1}, 'mesh': 0, 'weights': []}"};
    static const char *const SHARED[] = {"{'mesh': 0}", "{'mesh': 0, 'skin': null, 'weights': null}",
                                         "{'mesh': 0, 'skin': 0, 'skin': null}", "{'mesh': 0, 'extras': {'skin': 0}}"};
    for (int i = 0; i < 4; i++) {
        write_crowd(*state, 64, OWN_COPIES[i], "");
        assert_verdict(*state, NULL);
        write_crowd(*state, 65, OWN_COPIES[i], "");
        assert_verdict(*state, "meshes: 1090518975 vertices are past the limit");
        write_crowd(*state, 65, SHARED[i], "");
        assert_verdict(*state, NULL);
    }
    write_crowd(*state, 65, OWN_COPIES[0], ", 'nodes': [{'mesh': 0}]");
    assert_verdict(*state, NULL);
}

static void weights_that_an_animation_sets_count_when_it_plays(void **state) {
    static const char *const TARGETS[] = {
        "{'target': {'node': %d, 'path': 'weights'}}",
        "{'target': {'extensions': {'KHR_animation_pointer': {'pointer': '\\/nodes\\/%d\\/weights'}}, 'path': "
        "'pointer'}}",
        "{'target': {'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': '/meshes/%d/weights'}}}}"};
    Model *model = *state;
    for (int i = 0; i < 3; i++) {
        char rest[2048], *at = stpcpy(rest, ", 'animations': [{'channels': [{}");
        for (int node = 0; node < 9; node++) {
            at = stpcpy(at, ", ");
            at += snprintf(at, 200, TARGETS[i], node);
        }
        stpcpy(at, "]}]");
        write_crowd(model, 9, i < 2 ? "{'mesh': 0}" : "{'mesh': 0, 'skin': 0}", rest);
        model->options.posed = false;
        assert_verdict(model, NULL);
        model->options.posed = true;
        assert_verdict(model, "vertices times morph targets are past the limit");
    }
}

static void an_animation_cannot_change_what_was_counted(void **state) {
    static const char *const POINTERS[] = {"/nodes/1/mesh", "/nodes/0/skin", "/meshes/0/primitives/0/mode",
                                           "/nodes/ 0/weights", "/accessors/0/count"};
    Model *model = *state;
    int zero = FLOATS(model, "SCALAR", 0);
    model_add(model, "nodes", "{}");
    model->options.posed = true;
    for (int i = 0; i < 5; i++) {
        model_set(
            model, "animations",
            "[{'samplers': [{'input': %d, 'output': %d}], 'channels': [{'sampler': 0, 'target': {'path': 'pointer',"
            " 'extensions': {'KHR_animation_pointer': {'pointer': '%s'}}}}]}]",
            zero, zero, POINTERS[i]);
        assert_loads(model);
        assert_non_null(model_warning(model, "bad-animation-target"));
        assert_int_equal(model->scene.instance_count, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(keys_count_as_the_parser_reads_them),
        MODEL_TEST(weights_that_an_animation_sets_count_when_it_plays),
        MODEL_TEST(an_animation_cannot_change_what_was_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
