/* fluence-mpi on this machine, over shared memory, against one process. */
#include "batch/batches.h"

static void run_ranks(int expected, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    finish_expecting(expected, program_start(MPIEXEC, line, "err"));
}

/* Under a short name, to keep the lines short. */
static int enter_with_program(void **state) {
    return workspace_enter(state) || symlink(MPI_PROGRAM, "mpi");
}

#define ranks_test(test) cmocka_unit_test_setup_teardown(test, enter_with_program, workspace_leave)

static void assert_same_frame(int ranks, const char *flags) {
    char line[400];
    snprintf(line, sizeof line, "render --device cpu %s -o one.png -o one.exr", flags);
    run_expecting(0, line);
    run_ranks(0, "-n %d ./mpi render --device cpu %s -o many.png -o many.exr", ranks, flags);
    assert_true(have_same_bytes("one.png", "many.png"));
    assert_true(have_same_bytes("one.exr", "many.exr"));
    assert_ptr_equal(strchr(out, '\n'), strrchr(out, '\n'));
}

static void a_frame_has_the_bytes_of_one_process(void **state) {
    (void)state;
    write_scene("ball.json", 32, 7);
    assert_same_frame(3, "ball.json");
    assert_same_frame(4, "ball.json --spp 2");
}

static void so_have_layers_alpha_and_a_metered_exposure(void **state) {
    (void)state;
    workspace_write(
        "lit.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"extensionsUsed\": [\"KHR_lights_punctual\"],"
        " \"extensions\": {\"KHR_lights_punctual\": {\"lights\": [{\"type\": \"point\", \"intensity\": 900}]}},"
        " \"scenes\": [{\"nodes\": [0, 1]}], \"nodes\": [{\"mesh\": 0},"
        "  {\"translation\": [0, 1, 1], \"extensions\": {\"KHR_lights_punctual\": {\"light\": 0}}}],"
        " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
        " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
        " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
        " \"buffers\": [{\"byteLength\": 36, \"uri\": \"" TRIANGLE_DATA "\"}]}");
    assert_same_frame(3, "lit.gltf --res 32x24 --spp 8 --ground --aov depth,normal,uv,node --eye 1,1,2");
    assert_contains(err, "metered");
}

static bool lacks_denoiser;

static void so_has_a_denoised_frame(void **state) {
    (void)state;
    write_scene("ball.json", 32, 4);
    int status = program_finish(program_start(PROGRAM, "render --device cpu ball.json --denoise -o one.png", "err"));
    workspace_read("err", err, sizeof err);
    lacks_denoiser = status == 1 && strstr(err, "Open Image Denoise");
    if (lacks_denoiser)
        skip();
    assert_same_frame(2, "ball.json --denoise");
}

static void a_batch_has_the_files_of_one_process(void **state) {
    (void)state;
    write_models(12);
    workspace_write("models/broken.glb", "glTF");
    run_expecting(1, TINY "models --views 2 --out-dir one");
    run_ranks(1, "-n 3 ./mpi " TINY "models --views 2");
    assert_contains(out, "13 models, 12 rendered, 0 already done, 1 failed");
    assert_set_has(12, 13);
    for (int i = 0; i < 12 * 2; i++) {
        char one[64], many[64];
        snprintf(one, sizeof one, "one/%d/%s", i / 2, i % 2 ? "001.png" : "transforms.json");
        snprintf(many, sizeof many, "set%s", one + strlen("one"));
        assert_true(have_same_bytes(one, many));
    }
    write_model("models/broken.glb");
    run_ranks(0, "-n 2 ./mpi " TINY "models --views 2");
    assert_contains(out, "1 rendered, 12 already done");
    assert_set_has(13, 13);
}

/* With a lane each, fixed shares would leave some of the quick models behind the slow one. */
static void a_busy_rank_leaves_the_models_to_the_others(void **state) {
    (void)state;
    write_endless_scene("slow.json");
    write_scene("a.json", 8, 1);
    write_scene("b.json", 8, 1);
    write_scene("c.json", 8, 1);
    run_ranks(1, "-n 2 ./mpi " BATCH "slow.json a.json b.json c.json --lanes 1 --threads 1 --timeout 3");
    assert_set_has(3, 4);
    assert_string_equal(text_of(json_array_get(read_records(), 3), "input"), "slow.json");
}

static void a_failure_on_one_rank_ends_the_job(void **state) {
    (void)state;
    write_scene("ball.json", 16, 4);
    static const char first[] = "-n 1 ./mpi render ball.json --device cpu -o many.png";
    run_ranks(1, "%s : -n 1 ./mpi render absent.json --device cpu", first);
    assert_contains(err, "error: absent.json");
    run_ranks(1, "%s : -n 1 ./mpi render ball.json --device cpu --seed 1", first);
    assert_contains(err, "error: rank 1 has another scene or other settings");
    run_ranks(1, "-n 2 ./mpi render ball.json --device cpu -o many.png --noise 0.1");
    assert_contains(err, "error: --noise");
    assert_false(exists("many.png"));
    /* The ranks without a model have finished by the time that one fails. */
    run_ranks(1, "-n 3 ./mpi " BATCH "ball.json --device cuda:999");
    assert_contains(err, "cuda:999");
}

int main(int argc, char **argv) {
    /* Open MPI's settings: no network, and no objection to root or to more ranks than cores. */
    static char settings[][64] = {"OMPI_MCA_pml=ob1",
                                  "OMPI_MCA_btl=self,vader",
                                  "OMPI_MCA_oob_tcp_if_include=lo",
                                  "OMPI_MCA_plm=isolated",
                                  "OMPI_MCA_rmaps_base_oversubscribe=1",
                                  "OMPI_MCA_hwloc_base_binding_policy=none",
                                  "OMPI_MCA_odls_base_sigkill_timeout=0",
                                  "OMPI_ALLOW_RUN_AS_ROOT=1",
                                  "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        putenv(settings[i]);
    const struct CMUnitTest tests[] = {
        ranks_test(a_frame_has_the_bytes_of_one_process), ranks_test(so_have_layers_alpha_and_a_metered_exposure),
        ranks_test(a_batch_has_the_files_of_one_process), ranks_test(a_busy_rank_leaves_the_models_to_the_others),
        ranks_test(a_failure_on_one_rank_ends_the_job),
    };
    if (argc < 2 || strcmp(argv[1], "denoise") != 0)
        return cmocka_run_group_tests(tests, NULL, NULL);
    int failures = cmocka_run_group_tests((const struct CMUnitTest[]){ranks_test(so_has_a_denoised_frame)}, NULL, NULL);
    return lacks_denoiser ? SKIP_EXIT_CODE : failures;
}
