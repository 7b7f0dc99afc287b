#include "import/gltf/fixtures.h"

static bool is_whole_number(Json json) {
    return json_is_number(json.value) && json_number_value(json.value) == floor(json_number_value(json.value));
}

uint32_t read_light_group(Json node) {
    Json json = extra_of(node, "lightGroup");
    double group = json_number_value(json.value);
    if (is_whole_number(json) && group >= 0 && group <= 31)
        return (uint32_t)group;
    if (json_present(json))
        json_warn(json, "bad-light-link", "expected an integer from 0 to 31, so group 0 is used");
    return 0;
}

uint32_t read_light_mask(Json node) {
    Json json = extra_of(node, "lightMask");
    if (is_whole_number(json))
        return (uint32_t)(int64_t)fmod(json_number_value(json.value), 0x1p32) | 1u;
    if (json_present(json))
        json_warn(json, "bad-light-link", "expected an integer, so every light counts");
    return UINT32_MAX;
}

/* Cameras and lights look along their node's -Z. */
static Point node_forward(const Transform *to_world) {
    return point_normalize_or(transform_vector(to_world, (Point){0, 0, -1}), (Point){0, 0, -1});
}

/* Scale and shear are dropped, but a mirror is kept. */
static void orient_camera(const Transform *to_world, SceneCamera *camera) {
    Point forward = node_forward(to_world);
    Point spare_up = fabs(forward.y) < 0.9 ? (Point){0, 1, 0} : (Point){0, 0, -1};
    Point spare_right = point_normalize_or(point_cross(forward, spare_up), (Point){1, 0, 0});
    /* Where shear lays the up axis along the view, their product is all rounding. */
    Point across = point_cross(forward, point_normalize_or(transform_column(to_world, 1), (Point){0}));
    Point right = point_length(across) > 1e-9 ? point_normalize_or(across, spare_right) : spare_right;
    camera->eye = transform_column(to_world, 3);
    camera->forward = forward;
    camera->up = point_cross(right, forward);
    camera->right = transform_determinant(to_world) < 0 ? point_sub((Point){0}, right) : right;
}

/* False for a camera that can see nothing. */
static bool read_projection(Json json, SceneCamera *camera) {
    const char *type = json_read_string(json_required(json_member(json, "type")), "");
    if (strcmp(type, "orthographic") == 0) {
        Json lens = json_member(json, type);
        camera->half_height = fabs(json_read_number(json_member(lens, "ymag"), 0));
        if ((float)camera->half_height == 0)
            return false;
        camera->aspect = fabs(json_read_number(json_member(lens, "xmag"), 0)) / camera->half_height;
        return true;
    }
    if (strcmp(type, "perspective") != 0)
        return false;
    Json lens = json_member(json, type);
    camera->fovy = json_read_number(json_member(lens, "yfov"), 0);
    camera->aspect = fmax(json_read_number(json_member(lens, "aspectRatio"), 0), 0);
    return (float)camera->fovy > 0 && camera->fovy < M_PI;
}

static const char *copy_name(Document *document, Json holder) {
    const char *name = json_read_string(json_member(holder, "name"), "");
    char *copy = SCENE_NEW(document, char, strlen(name) + 1);
    return copy ? memcpy(copy, name, strlen(name) + 1) : "";
}

/* `own_name` is NULL until the first of the camera's nodes needs it. */
static void add_camera(Document *document, Json node, Json json, const char **own_name, const Transform *to_world) {
    SceneCamera camera = {0};
    if (!read_projection(json, &camera)) {
        json_warn(json, "bad-camera", "it needs a yfov between 0 and pi, or a ymag that is not 0, and is left out");
        return;
    }
    orient_camera(to_world, &camera);
    camera.name = copy_name(document, node);
    if (!camera.name[0])
        camera.name = *own_name = *own_name ? *own_name : copy_name(document, json);
    document->scene->cameras[document->scene->camera_count++] = camera;
}

static void add_light(Document *document, Json node, Json json, const Transform *to_world) {
    const char *type = json_read_string(json_required(json_member(json, "type")), "point");
    SceneLight light = {.position = transform_column(to_world, 3),
                        .direction = node_forward(to_world),
                        .light_group = read_light_group(node)};
    if (strcmp(type, "spot") == 0) {
        Json spot = json_member(json, "spot");
        light.kind = PUNCTUAL_SPOT;
        light.outer_angle = read_factor(json_member(spot, "outerConeAngle"), M_PI / 4, 0, M_PI / 2);
        light.inner_angle = read_factor(json_member(spot, "innerConeAngle"), 0, 0, light.outer_angle);
        light.smoothstep_edge = document->options->smoothstep_spots;
    } else if (strcmp(type, "directional") == 0) {
        light.kind = PUNCTUAL_DIRECTIONAL;
    } else if (strcmp(type, "point") != 0) {
        json_warn(json, "bad-light", "a light of type \"%.64s\" is left out", type);
        return;
    }
    double intensity = read_factor(json_member(json, "intensity"), 1, 0, FACTOR_LIMIT);
    light.intensity = color_scale(read_color(json_member(json, "color"), 1, FACTOR_LIMIT),
                                  intensity * document->options->light_scale);
    if (light.kind != PUNCTUAL_DIRECTIONAL)
        light.range = read_factor(json_member(json, "range"), 0, 0, INFINITY);
    document->scene->lights[document->scene->light_count++] = light;
}

static Json light_reference(Json node) {
    return json_member(extension_of(node, "KHR_lights_punctual"), "light");
}

bool fixtures_read(Document *document, const NodeTree *tree) {
    size_t camera_count = 0, light_count = 0;
    for (uint32_t i = 0; i < tree->order_count; i++) {
        Json node = json_item(tree->list, tree->order[i]);
        camera_count += json_present(json_member(node, "camera"));
        light_count += json_present(light_reference(node));
    }
    document->scene->cameras = SCENE_NEW(document, SceneCamera, camera_count);
    document->scene->lights = SCENE_NEW(document, SceneLight, light_count);

    Json cameras = document_list(document, "cameras");
    const char **camera_names = SCRATCH_NEW(document, const char *, json_array_size(cameras.value));
    Json lights = json_member(extension_of(document->root, "KHR_lights_punctual"), "lights");
    for (uint32_t i = 0; i < tree->order_count && document_ok(document); i++) {
        const Node *placed = &tree->nodes[tree->order[i]];
        Json node = json_item(tree->list, tree->order[i]);
        Json camera = list_follow(cameras, json_member(node, "camera")),
             light = list_follow(lights, light_reference(node));
        if (json_present(camera))
            add_camera(document, node, camera, &camera_names[item_index(camera)], &placed->to_world);
        if (json_present(light) && placed->visible)
            add_light(document, node, light, &placed->to_world);
    }
    return document_ok(document);
}
