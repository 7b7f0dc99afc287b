#include "import/gltf/extensions.h"

/* docs/gltf.md has the same list. */
static const char *const SUPPORTED[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu", /* Without libktx, a texture with no fallback image is refused when it is read. */
    "KHR_texture_transform",
    /* These have no effect on a picture. */
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
};

static bool is_supported(const Document *document, const char *name) {
    for (size_t i = 0; i < sizeof SUPPORTED / sizeof *SUPPORTED; i++)
        if (strcmp(name, SUPPORTED[i]) == 0)
            return true;
    return document->options->skip_materials && strstr(name, "_materials_");
}

bool extensions_check(const Document *document) {
    Json required = document_list(document, "extensionsRequired"), used = document_list(document, "extensionsUsed");
    for (uint32_t i = 0; i < json_count(required); i++) {
        const char *name = json_read_string(json_item(required, i), NULL);
        if (name && !is_supported(document, name))
            return json_fail(required, "%s is not supported", name);
    }
    for (uint32_t i = 0; i < json_count(used); i++) {
        const char *name = json_read_string(json_item(used, i), NULL);
        if (name && !is_supported(document, name))
            json_warn(used, "unsupported-extension", "%s is not supported and has no effect", name);
    }
    return document_ok(document);
}
