/* Scenes built in memory. Every function fails the running test in place of returning an error. */
#pragma once

#include "prepare/prepare.h"
#include "support/test.h"

/* Empty, under a black sky, 16 x 16 pixels, of depth 8. Free it with fluence_scene_destroy. */
Scene *new_scene(void);

/* ---- Materials: all two-sided ---- */

/* Lambertian, with no specular layer. */
SceneMaterial matte(float albedo);
SceneMaterial glowing(float radiance, float albedo);
SceneMaterial metal(float color, float roughness);
/* Clear and solid. */
SceneMaterial glass(float ior, float roughness);
/* Copies 8-bit RGBA texels. Repeats, and filters bilinearly. */
SceneTexture new_texture(Scene *scene, uint32_t width, uint32_t height, const uint8_t *texels);
uint32_t add_material(Scene *scene, SceneMaterial material);

/* ---- Meshes: each returns its index, for add_instance ---- */

/* Copies the arrays. Without `indices`, every three positions are a triangle. */
uint32_t add_mesh(Scene *scene, const Vec3 *positions, uint32_t vertex_count, const uint32_t *indices,
                  uint32_t triangle_count);
/* From -0.5 to 0.5 in x and y, facing +z, with UVs from (0, 0) at its top left. */
uint32_t add_quad_mesh(Scene *scene);
/* These two are closed, face outward and have flat faces. They fill the same space as the analytic shapes. */
uint32_t add_box_mesh(Scene *scene);
uint32_t add_sphere_mesh(Scene *scene, uint32_t rings, uint32_t sectors);

/* ---- Placing things ---- */

Transform placed(Point centre, double size);
/* As `placed`, and turns +z to `front`. */
Transform facing(Point centre, Point front, double size);
SceneInstance *add_instance(Scene *scene, uint32_t mesh, uint32_t material, Transform to_world);
SceneInstance *add_shape(Scene *scene, ShapeKind shape, uint32_t material, Transform to_world);

/* ---- Light and view ---- */

void add_light(Scene *scene, SceneLight light);
void set_sky(Scene *scene, Vec3 radiance);
/* Black texels for the caller to fill. */
Vec3 *set_sky_map(Scene *scene, uint32_t width, uint32_t height);
/* `fovy` is in degrees. 0 makes an orthographic view, 2 units high until the caller changes it. */
SceneCamera *set_camera(Scene *scene, Point eye, Point target, double fovy);

/* ---- Using a scene ---- */

/* Finds the bounds, once everything is placed. */
void finish_scene(Scene *scene);
/* Finishes and prepares it. Meshes with several instances are shared unless `flatten`. Needs prepared_release. */
PreparedScene prepare_for_test(Scene *scene, bool flatten);

/* For a library call that takes `report`. */
#define assert_succeeds(call, report)                                                                                  \
    do {                                                                                                               \
        if (!(call))                                                                                                   \
            fail_msg("%s: %s", #call, fluence_report_error(report));                                                   \
    } while (0)
