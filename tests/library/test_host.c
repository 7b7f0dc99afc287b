/* The library as a guest in another program's process. */
#include "fixtures.h"

#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <sys/wait.h>

enum {
    FINISHED = 42,
    FILE_CAPACITY = 1 << 16
};

static const char *const OUTPUTS[] = {"a.png", "a.jpg", "a.webp", "a.exr", "a.hdr", "a.pfm", "a.npy"};

static void write_inputs(void) {
    workspace_write("scene.json",
                    "{\"Camera\": {\"RES\": [8, 8], \"FOVY\": 40.5, \"ITERATIONS\": 2, \"DEPTH\": 4, \"FILE\": \"a\","
                    " \"EYE\": [0.5, 0, 9], \"LOOKAT\": [0, 0, 0], \"UP\": [0, 1, 0], \"LENS\": \"PINHOLE\"},"
                    " \"Environment\": {\"RGB\": [0.5, 0.25, 1.5]},"
                    " \"Materials\": {\"m\": {\"TYPE\": \"DIFFUSE\", \"RGB\": [0.7, 0.2, 0.1]}},"
                    " \"Objects\": [{\"TYPE\": \"sphere\", \"MATERIAL\": \"m\", \"TRANS\": [0, 0, 0],"
                    " \"ROTAT\": [0, 0, 0], \"SCALE\": [3.5, 3.5, 3.5]}]}");
    /* Decoders like to complain of these: a JPEG, a PNG and a WebP that stop after their marks. */
    write_square_gltf("damaged.gltf",
                      "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 2}, 'indices': 1,"
                      " 'material': 0}]}], 'nodes': [{'mesh': 0}], 'materials': [{'normalTexture': {'index': 0},"
                      " 'pbrMetallicRoughness': {'baseColorTexture': {'index': 1}, 'roughnessFactor': 1.5,"
                      " 'metallicRoughnessTexture': {'index': 2}}}],"
                      "'textures': [{'source': 0}, {'source': 1}, {'source': 2}],"
                      "'images': [{'uri': 'data:,%ff%d8%ff%e0junk'}, {'uri': 'data:,%89PNG%0d%0a%1a%0ajunk'},"
                      " {'uri': 'data:,RIFF0000WEBPVP8 junk'}]");
    workspace_write("damaged.exr", "\x76\x2f\x31\x01\x02junk");
}

/* Every format is written, and one of each kind of input read. False if any step ends otherwise than it should. */
static bool work(fluence_report *report) {
    fluence_renderer *renderer = fluence_renderer_create(&(fluence_renderer_options){.threads = 2}, report);
    fluence_scene *scene = fluence_scene_load("scene.json", NULL, report);
    fluence_frame_options frame = {.clamp = 2.5f, .layers = FLUENCE_LAYERS_ALL};
    bool ok = scene && fluence_renderer_set_scene(renderer, scene, report) && fluence_render(renderer, &frame, report);
    for (size_t i = 0; i < sizeof OUTPUTS / sizeof *OUTPUTS; i++)
        ok = ok && fluence_write_image(renderer, OUTPUTS[i], &(fluence_output_options){.exposure = 1.5f}, report);
    fluence_camera_info camera = fluence_renderer_camera(renderer);
    ok = ok && fluence_write_cameras("cameras.json", &camera, OUTPUTS, 1, report) &&
         fluence_read_camera("cameras.json", NULL, &frame, report);

    fluence_scene_options sky = {.environment = {FLUENCE_ENVIRONMENT_FILE, "a.exr"}};
    fluence_scene *damaged = fluence_scene_load("damaged.gltf", &sky, report);
    sky.environment.file = "damaged.exr";
    ok = ok && damaged && !fluence_scene_load("scene.json", &sky, report) &&
         !fluence_scene_load("a.png", NULL, report) && !fluence_write_image(renderer, "a.png/b.png", NULL, report) &&
         !fluence_render(renderer, &(fluence_frame_options){.depth = UINT32_MAX}, report);
    fluence_renderer_destroy(renderer);
    fluence_scene_destroy(damaged);
    fluence_scene_destroy(scene);
    return ok;
}

static void it_never_prints_or_exits(void **state) {
    (void)state;
    write_inputs();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        int file = open("printed", O_WRONLY | O_CREAT, 0600);
        bool ok =
            dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0 && work(fluence_report_create(false));
        fflush(NULL);
        _exit(ok ? FINISHED : EXIT_FAILURE);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_file_holds("printed", "");
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), FINISHED);
}

typedef struct ProcessState {
    void (*handlers[SIGSYS + 1])(int);
    bool blocked[SIGSYS + 1];
    char folder[256], locale[256];
    locale_t thread_locale;
    mode_t file_mask;
    int rounding;
    float half_of_least; /* Zero if tiny numbers are flushed. */
} ProcessState;

static void read_process_state(ProcessState *state) {
    memset(state, 0, sizeof *state);
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        state->handlers[number] = action.sa_handler;
        state->blocked[number] = sigismember(&blocked, number);
    }
    assert_non_null(getcwd(state->folder, sizeof state->folder));
    snprintf(state->locale, sizeof state->locale, "%s", setlocale(LC_ALL, NULL));
    state->thread_locale = uselocale(NULL);
    umask(state->file_mask = umask(0));
    state->rounding = fegetround();
    volatile float least = 0x1p-126f;
    state->half_of_least = least / 2;
}

static size_t read_outputs(char *bytes) {
    size_t size = workspace_read("cameras.json", bytes, FILE_CAPACITY);
    for (size_t i = 0; i < sizeof OUTPUTS / sizeof *OUTPUTS; i++)
        size += workspace_read(OUTPUTS[i], bytes + size, FILE_CAPACITY - size);
    assert_true(size < FILE_CAPACITY - 1);
    return size;
}

static void the_hosts_locale_changes_nothing_and_stays(void **state) {
    (void)state;
    static char bytes[2][FILE_CAPACITY];
    size_t sizes[2];
    write_inputs();
    setenv("LOCPATH", LOCALE_FOLDER, true);
    for (int turkish = 1; turkish >= 0; turkish--) {
        assert_non_null(setlocale(LC_ALL, turkish ? "tr_TR" : "C"));
        assert_string_equal(localeconv()->decimal_point, turkish ? "," : ".");
        ProcessState before, after;
        read_process_state(&before);
        fluence_report *report = fluence_report_create(false);
        if (!work(report))
            fail_msg("%s", fluence_report_error(report));
        read_process_state(&after);
        assert_memory_equal(&before, &after, sizeof before);

        bool has_point = false;
        for (size_t i = 0; i < fluence_report_message_count(report); i++)
            has_point |= strstr(fluence_report_message(report, i).text, "1.5 is out of range") != NULL;
        assert_true(has_point);
        fluence_report_destroy(report);
        sizes[turkish] = read_outputs(bytes[turkish]);
    }
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
}

int main(void) {
    /* The test that forks comes first, while there is only one thread. */
    const struct CMUnitTest tests[] = {
        workspace_test(it_never_prints_or_exits),
        workspace_test(the_hosts_locale_changes_nothing_and_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
