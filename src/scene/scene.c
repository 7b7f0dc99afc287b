#include "scene/scene.h"

SceneMaterial scene_default_material(void) {
    return (SceneMaterial){.base_color = {1, 1, 1},
                           .alpha = 1,
                           .alpha_cutoff = 0.5f,
                           .metallic = 1,
                           .roughness = 1,
                           .normal_scale = 1,
                           .specular = 1,
                           .specular_color = {1, 1, 1},
                           .ior = 1.5f};
}
