/* A field that is added to the scene and left out of its hash would let a checkpoint resume on a changed scene. */
#include "render/fingerprint.h"
#include "render/session.h"

static uint64_t hash_of(const Scene *scene) {
    Report *report = fluence_report_create(true);
    uint64_t hash = 0;
    assert_succeeds(fingerprint_scene(scene, &hash, report), report);
    fluence_report_destroy(report);
    return hash;
}

/* `fields` is zero at the bytes that may not count. */
static void assert_bytes_count(Scene *scene, void *part, const void *fields, size_t size) {
    uint64_t before = hash_of(scene);
    for (size_t i = 0; i < size; i++) {
        if (!((const uint8_t *)fields)[i])
            continue;
        ((uint8_t *)part)[i] ^= 1;
        if (hash_of(scene) == before)
            fail_msg("byte %zu of %zu is not in the hash; see fingerprint.c", i, size);
        ((uint8_t *)part)[i] ^= 1;
    }
}

#if __has_builtin(__builtin_clear_padding)
#define MARK_FIELDS(value) (memset(&(value), 1, sizeof(value)), __builtin_clear_padding(&(value)))
#else
#define MARK_FIELDS(value) (memset(&(value), 1, sizeof(value)), skip())
#endif

static void every_field_counts(void **state) {
    (void)state;
    SceneMaterial material;
    SceneTexture texture;
    SceneInstance instance;
    SceneLight light;
    MARK_FIELDS(material);
    MARK_FIELDS(texture);
    MARK_FIELDS(instance);
    MARK_FIELDS(light);
    /* Ids are only for labels, and an empty slot has nothing to say. */
    instance.node_id = 0;
    static_assert(sizeof material - offsetof(SceneMaterial, textures) <= sizeof material.textures + 8,
                  "only the id follows the textures");
    memset((char *)&material + offsetof(SceneMaterial, textures), 0,
           sizeof material - offsetof(SceneMaterial, textures));
    texture.image = NULL;

    Scene *scene = busy_scene();
    assert_bytes_count(scene, &scene->materials[1], &material, sizeof material);
    assert_bytes_count(scene, &scene->materials[1].textures[SLOT_BASE_COLOR], &texture, sizeof texture);
    assert_bytes_count(scene, &scene->instances[3], &instance, sizeof instance);
    assert_bytes_count(scene, &scene->lights[0], &light, sizeof light);
    fluence_scene_destroy(scene);
}

static void the_ends_of_arrays_count_and_addresses_do_not(void **state) {
    (void)state;
    Scene *scene = busy_scene(), *twin = busy_scene();
    assert_int_equal(hash_of(scene), hash_of(twin));
    SceneMesh *quad = &scene->meshes[0];
    Vec2 uvs[4] = {0};
    quad->uvs[0] = uvs;
    const void *ends[] = {quad->indices + (size_t)3 * quad->triangle_count, quad->positions + quad->vertex_count,
                          quad->uvs[0] + quad->vertex_count, scene->environment.texels + 16,
                          (const uint8_t *)scene->materials[1].textures[SLOT_BASE_COLOR].image->texels + 16};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        assert_bytes_count(scene, (uint8_t *)ends[i] - 1, "\1", 1);
    fluence_scene_destroy(scene);
    fluence_scene_destroy(twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_field_counts),
                                       cmocka_unit_test(the_ends_of_arrays_count_and_addresses_do_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
