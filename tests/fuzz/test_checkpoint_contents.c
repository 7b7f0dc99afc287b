/* A checkpoint whose checksum and sizes are right may still hold numbers that no render gives. */
#include "film/checkpoint.h"
#include "support/workspace.h"

enum {
    SAMPLES = 4
};

/* One transparent pixel. */
typedef struct Contents {
    FilmSum light[3], backdrop[3];
    PixelNoise noise;
    float exposure;
    Vec3 guide; /* Stored unless it is 0. */
} Contents;

static const Contents SOUND = {{8, 8, 8}, {FILM_BLOCKED + 1, 1, 0}, {{2, 2, 2, 0.5f}, 2, 1, 1, 0}, 1, {0, 0, 0}};

/* `cause` is NULL where the merge must succeed. */
static void assert_merge(Contents contents, const char *cause) {
    static const char SETTINGS[] = "Fluence: spp=4";
    const char *path = "part";
    Checkpoint checkpoint = {.path = path, .header.end_sample = SAMPLES};
    checkpoint_add_film(&checkpoint, &(Film){{1, 1, 2, true, 1}, (FilmSum *)&contents, &contents.noise});
    checkpoint_add(&checkpoint, "settings", SETTINGS, sizeof SETTINGS);
    checkpoint_add(&checkpoint, "exposure", &contents.exposure, sizeof contents.exposure);
    if (contents.guide.x != 0)
        checkpoint_add(&checkpoint, "guide albedo", &contents.guide, sizeof contents.guide);

    Report *report = fluence_report_create(false);
    fluence_renderer *renderer =
        fluence_renderer_create(&(fluence_renderer_options){.device = FLUENCE_DEVICE_CPU}, report);
    assert_true(checkpoint_write(&checkpoint, report));
    assert_int_equal(fluence_merge(renderer, &path, 1, report), !cause);
    if (cause)
        assert_contains(fluence_report_error(report), cause);
    else
        assert_near(*fluence_renderer_alpha(renderer), 1 / 3.0, 1e-6);
    fluence_renderer_destroy(renderer);
    fluence_report_destroy(report);
}

#define assert_damaged(change, cause)                                                                                  \
    do {                                                                                                               \
        Contents changed = SOUND;                                                                                      \
        changed.change; /* NOLINT(bugprone-macro-parentheses) */                                                       \
        assert_merge(changed, cause);                                                                                  \
    } while (0)

static void impossible_numbers_are_refused(void **state) {
    (void)state;
    assert_merge(SOUND, NULL);
    assert_damaged(backdrop[0] = SAMPLES, "contradicts itself");
    assert_damaged(backdrop[0] = (FilmSum)SAMPLES * FILM_BLOCKED, "contradicts itself");
    assert_damaged(backdrop[1] = UINT64_MAX, "contradicts itself");
    assert_damaged(noise.samples = SAMPLES + 1, "contradicts itself");
    assert_damaged(noise.retired = 1, "contradicts itself");
    assert_damaged(noise.mean.y = 1e30f, "contradicts itself");
    assert_damaged(noise.mean.w = NAN, "contradicts itself");
    assert_damaged(noise.spread = -1, "contradicts itself");
    assert_damaged(exposure = INFINITY, "its exposure is not a positive number");
    assert_damaged(guide.x = NAN, "a guide is not finite");
}

int main(void) {
    const struct CMUnitTest tests[] = {workspace_test(impossible_numbers_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
