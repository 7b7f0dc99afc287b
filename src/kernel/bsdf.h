/* glTF's material model as a stack of lobes: a coat over sheen over facets over a diffuse base.
 *
 * With `conserving`, facets regain the light that leaves after several bounces, and each layer gets exactly what
 * those above do not reflect. Without it this is Appendix B of the glTF specification, and the extensions' own mixes.
 * One sample picks a lobe by the light that it is expected to return, and is weighed against all of them. */
#pragma once

#include "kernel/coat.h"
#include "kernel/diffuse.h"
#include "kernel/facets.h"
#include "kernel/iridescence.h"
#include "kernel/material.h"
#include "kernel/sheen.h"

typedef struct Bsdf {
    Vec3 wo;
    Coat coat;
    Sheen sheen;
    Facets facets;
    Diffuse diffuse;
    float coat_chance, sheen_chance, facet_chance; /* Each, given that no lobe above it was picked. */
    bool fresnel_dims_diffuse;                     /* Appendix B's mix, in place of albedo scaling. */
} Bsdf;

/* What a BSDF is made from. Only the layers that `values.flags` names are read. */
typedef struct BsdfRecipe {
    MaterialValues values; /* A solid's `ior` is the index beyond the surface over the viewer's. */
    Layers layers;
    Vec3 wo, coat_normal;
    Vec3 spectrum; /* Multiplies what is transmitted. */
    LaneBool conserving;
} BsdfRecipe;

/* ---- Building ---- */

KERNEL bool material_is_lambertian(const MaterialValues *material) {
    return material->metallic == 0.0f && material->specular == 0.0f && material->transmission == 0.0f;
}

KERNEL bool recipe_conserves(const BsdfRecipe *recipe, uint32_t features) {
    return !(features & FEATURE_RARE) || recipe->conserving;
}

KERNEL bool recipe_has_streaks(const BsdfRecipe *recipe, uint32_t features) {
    return (recipe->values.flags & features & FEATURE_ANISOTROPY) && !(recipe->layers.anisotropy < SMOOTH_ROUGHNESS);
}

KERNEL Vec2 recipe_alpha(const BsdfRecipe *recipe, uint32_t features) {
    return recipe_has_streaks(recipe, features)
               ? ggx_anisotropic_alpha(recipe->values.roughness, recipe->layers.anisotropy)
               : ggx_alpha(recipe->values.roughness);
}

KERNEL float recipe_eta(const BsdfRecipe *recipe, uint32_t features) {
    return (features & FEATURE_TRANSMISSION) && (recipe->values.flags & MATERIAL_SOLID) ? recipe->values.ior : 1.0f;
}

KERNEL Vec3 recipe_view(const BsdfRecipe *recipe) {
    return vec3(recipe->wo.x, recipe->wo.y, float_max(recipe->wo.z, 1e-6f));
}

/* What the tables say of a recipe's facets. */
typedef struct FacetAlbedo {
    Vec2 reflection;
    Vec3 glass;
} FacetAlbedo;

KERNEL FacetAlbedo facet_albedo(const BsdfRecipe *recipe, const AlbedoTables *tables, uint32_t features) {
    const MaterialValues *material = &recipe->values;
    FacetAlbedo albedo = {vec2(1.0f, 0.0f), vec3_all(0.0f)};
    if (material_is_lambertian(material))
        return albedo;
    Vec3 wo = recipe_view(recipe);
    albedo.reflection = recipe_has_streaks(recipe, features)
                            ? albedo_of_streaks(tables, wo, material->roughness, recipe->layers.anisotropy)
                            : albedo_of_reflection(tables, wo.z, material->roughness);
    if (material->transmission > 0.0f && recipe_eta(recipe, features) != 1.0f)
        albedo.glass = albedo_of_glass(tables, wo.z, material->roughness, recipe_eta(recipe, features));
    return albedo;
}

/* The film is met at the angle whose Schlick weight is the mean over the visible facets. */
KERNEL void bsdf_add_film(Bsdf *bsdf, Fresnel *metal, const BsdfRecipe *recipe, Vec2 albedo) {
    const Layers *layers = &recipe->layers;
    Facets *facets = &bsdf->facets;
    float cosine = ggx_is_smooth(facets->alpha) ? bsdf->wo.z : 1.0f - powf(saturate(albedo.y / albedo.x), 0.2f);
    FilmPath path = film_path(layers->film_ior, layers->film_thickness, thinner_side_cosine(cosine, facets->eta));
    Vec3 over_dielectric = film_reflectance(&path, vec3_min(recipe->values.dielectric_f0, vec3_all(1.0f)));
    facets->dielectric =
        fresnel_with_film(facets->dielectric, vec3_scale(over_dielectric, recipe->values.specular), layers->film);
    *metal = fresnel_with_film(*metal, film_reflectance(&path, metal->f0), layers->film);
    facets->film = recipe_conserves(recipe, FEATURE_ALL) ? layers->film : 0.0f;
}

/* What one bounce off clear glass returns, on both sides together. */
KERNEL Vec3 facets_glass_albedo(const Facets *facets, FacetAlbedo tabled, uint32_t features) {
    if (facets->eta == 1.0f)
        return vec3_all(tabled.reflection.x);
    Vec3 albedo = tabled.glass;
    Fresnel withheld = fresnel_between(facets_withheld(facets, facets->dielectric.f0, features),
                                       facets_withheld(facets, facets->dielectric.f90, features));
    return vec3_add(fresnel_albedo(withheld, vec2(albedo.x, albedo.y)), vec3_all(albedo.z));
}

/* `share` of the light reaches the facets. Returns what they should send on, summed over the channels, and leaves in
 * `passed` what they leave to the diffuse base. */
KERNEL float bsdf_add_facets(Bsdf *bsdf, const BsdfRecipe *recipe, FacetAlbedo tabled, float share, Vec3 *passed,
                             uint32_t features) {
    const MaterialValues *material = &recipe->values;
    Facets *facets = &bsdf->facets;
    Vec2 albedo = tabled.reflection;
    facets->alpha = recipe_alpha(recipe, features);
    Fresnel metal = fresnel_between(material->base_color, vec3_all(1.0f));
    if ((material->flags & features & FEATURE_IRIDESCENCE) && recipe->layers.film_thickness > 0.0f)
        bsdf_add_film(bsdf, &metal, recipe, albedo);

    float kept = recipe_conserves(recipe, features) ? albedo.x : 1.0f;
    float transmission = features & FEATURE_TRANSMISSION ? material->transmission : 0.0f;
    float dielectric = share * (1.0f - material->metallic), opaque = dielectric * (1.0f - transmission);
    Fresnel layer = fresnel_with_multiple_scattering(facets->dielectric, kept);
    metal = fresnel_mul(fresnel_with_multiple_scattering(metal, kept), vec3_all(share * material->metallic));
    facets->opaque = fresnel_add(metal, fresnel_mul(layer, vec3_all(opaque)));
    *passed =
        vec3_scale(recipe_conserves(recipe, features) ? facets_passed(facets, fresnel_albedo(layer, albedo), features)
                                                      : vec3_all(1.0f),
                   opaque);

    float expected = vec3_sum(fresnel_albedo(facets->opaque, albedo));
    if (transmission > 0.0f) {
        Vec3 once = recipe_conserves(recipe, features) ? facets_glass_albedo(facets, tabled, features) : vec3_all(1.0f);
        float glass = dielectric * transmission;
        facets->glass = vec3(glass / once.x, glass / once.y, glass / once.z);
        expected += 3.0f * glass;
    }
    return expected;
}

/* Facets and the diffuse base, which get `share` of the light. Returns what they should send on, likewise. */
KERNEL float bsdf_add_base(Bsdf *bsdf, const BsdfRecipe *recipe, FacetAlbedo tabled, float share, uint32_t features) {
    const MaterialValues *material = &recipe->values;
    Facets *facets = &bsdf->facets;
    facets->alpha = ggx_alpha(0.0f);
    facets->opaque = fresnel_between(vec3_all(0.0f), vec3_all(0.0f));
    facets->dielectric =
        fresnel_between(vec3_scale(vec3_min(material->dielectric_f0, vec3_all(1.0f)), material->specular),
                        vec3_all(material->specular));
    facets->glass = vec3_all(0.0f);
    facets->tint = vec3_mul(material->base_color, recipe->spectrum);
    facets->eta = recipe_eta(recipe, features);
    facets->film = 0.0f;
    Vec3 passed = vec3_all(share);
    float specular =
        material_is_lambertian(material) ? 0.0f : bsdf_add_facets(bsdf, recipe, tabled, share, &passed, features);

    Vec3 reflected = vec3_mul(material->base_color, passed), transmitted = vec3_all(0.0f);
    if (material->flags & features & FEATURE_TRANSLUCENCY) {
        reflected = vec3_scale(reflected, 1.0f - recipe->layers.translucency);
        transmitted = vec3_mul(vec3_mul(recipe->layers.translucent_color, recipe->spectrum),
                               vec3_scale(passed, recipe->layers.translucency));
    }
    bsdf->diffuse = diffuse_create(reflected, transmitted, features);
    float diffuse = diffuse_albedo(&bsdf->diffuse, features);
    bsdf->facet_chance = lobe_chance(specular, diffuse);
    return specular + diffuse;
}

/* `tabled` is what facet_albedo gives. Only a coat and sheen read the tables here. */
KERNEL Bsdf bsdf_create(const BsdfRecipe *recipe, FacetAlbedo tabled, const AlbedoTables *tables, uint32_t features) {
    const Layers *layers = &recipe->layers;
    uint32_t used = recipe->values.flags & features;
    Bsdf bsdf;
    bsdf.wo = recipe_view(recipe);
    bsdf.fresnel_dims_diffuse = !recipe_conserves(recipe, features);
    bsdf.coat = coat_none();
    bsdf.sheen = sheen_none();
    float share = 1.0f;
    if (used & FEATURE_COAT) {
        bsdf.coat = coat_create(layers->coat, layers->coat_roughness, recipe->coat_normal, tables, bsdf.wo,
                                recipe_conserves(recipe, features));
        share = saturate(1.0f - bsdf.coat.albedo);
    }
    if (used & FEATURE_SHEEN) {
        bsdf.sheen = sheen_create(vec3_scale(layers->sheen_color, share), layers->sheen_roughness, tables, bsdf.wo,
                                  recipe_conserves(recipe, features));
        share = saturate(share - vec3_largest(bsdf.sheen.color) * bsdf.sheen.white_albedo);
    }

    float base = bsdf_add_base(&bsdf, recipe, tabled, share, features);
    float sheen = vec3_sum(bsdf.sheen.color) * bsdf.sheen.white_albedo;
    bsdf.sheen_chance = lobe_chance(sheen, base);
    bsdf.coat_chance = lobe_chance(3.0f * bsdf.coat.albedo, sheen + base);
    return bsdf;
}

/* ---- Asking ---- */

KERNEL bool bsdf_has_coat(const Bsdf *bsdf, uint32_t features) {
    return (features & FEATURE_COAT) && bsdf->coat_chance > 0.0f;
}

KERNEL bool bsdf_has_sheen(const Bsdf *bsdf, uint32_t features) {
    return (features & FEATURE_SHEEN) && bsdf->sheen_chance > 0.0f;
}

KERNEL bool bsdf_transmits(const Bsdf *bsdf, uint32_t features) {
    return facets_transmit(&bsdf->facets, features) || bsdf->diffuse.transmit_chance > 0.0f;
}

/* Whether a light sample from under the shading normal's horizon may score. */
KERNEL bool recipe_spreads_through(const BsdfRecipe *recipe, uint32_t features) {
    uint32_t used = recipe->values.flags & features;
    return ((features & FEATURE_TRANSMISSION) && recipe->values.transmission > 0.0f &&
            !ggx_is_smooth(recipe_alpha(recipe, features))) ||
           (used & FEATURE_TRANSLUCENCY) || ((used & FEATURE_COAT) && recipe->coat_normal.z < 0.99999f);
}

/* Whether any may: false for mirrors, clear glass and black. */
KERNEL bool recipe_has_spread(const BsdfRecipe *recipe, uint32_t features) {
    const MaterialValues *material = &recipe->values;
    uint32_t used = material->flags & features;
    bool is_matte = material->metallic < 1.0f &&
                    (!(features & FEATURE_TRANSMISSION) || material->transmission < 1.0f) &&
                    (vec3_sum(material->base_color) > 0.0f || (used & FEATURE_TRANSLUCENCY));
    return is_matte || (!material_is_lambertian(material) && !ggx_is_smooth(recipe_alpha(recipe, features))) ||
           (used & FEATURE_SHEEN) ||
           ((used & FEATURE_COAT) && !ggx_is_smooth(ggx_alpha(recipe->layers.coat_roughness)));
}

/* ---- Evaluating and sampling ---- */

/* Leaves out smooth lobes. */
KERNEL BsdfValue bsdf_eval(const Bsdf *bsdf, Vec3 wi, uint32_t features) {
    BsdfValue total = diffuse_eval(&bsdf->diffuse, wi, features);
    if (bsdf->fresnel_dims_diffuse) {
        float cosine = safe_sqrt(0.5f + 0.5f * vec3_dot(bsdf->wo, vec3(wi.x, wi.y, fabsf(wi.z))));
        Vec3 fresnel = fresnel_at(bsdf->facets.dielectric, schlick_weight(cosine));
        total.value = vec3_scale(total.value, 1.0f - vec3_largest(fresnel));
    }
    if (bsdf->facet_chance > 0.0f)
        total = bsdf_value_add(total, facets_eval(&bsdf->facets, bsdf->wo, wi, features), bsdf->facet_chance);
    if (bsdf_has_sheen(bsdf, features))
        total = bsdf_value_add(total, sheen_eval(&bsdf->sheen, bsdf->wo, wi), bsdf->sheen_chance);
    if (bsdf_has_coat(bsdf, features))
        total = bsdf_value_add(total, coat_eval(&bsdf->coat, bsdf->wo, wi), bsdf->coat_chance);
    return total;
}

/* `chance` is that of the lobe that was picked. */
KERNEL LobeSample bsdf_sample_lobe(const Bsdf *bsdf, Vec2 u, float *chance, uint32_t features) {
    *chance = 1.0f;
    if (bsdf_has_coat(bsdf, features)) {
        *chance = bsdf->coat_chance;
        if (choose(bsdf->coat_chance, &u.x))
            return coat_sample(&bsdf->coat, bsdf->wo, u);
        *chance = 1.0f - bsdf->coat_chance;
    }
    if (bsdf_has_sheen(bsdf, features)) {
        if (choose(bsdf->sheen_chance, &u.x))
            return sheen_sample(u);
        *chance *= 1.0f - bsdf->sheen_chance;
    }
    if (!choose(bsdf->facet_chance, &u.x))
        return diffuse_sample(&bsdf->diffuse, u, features);
    *chance *= bsdf->facet_chance;
    return facets_sample(&bsdf->facets, bsdf->wo, u, features);
}

KERNEL BsdfSample bsdf_sample(const Bsdf *bsdf, Vec2 u, uint32_t features) {
    float chance;
    LobeSample lobe = bsdf_sample_lobe(bsdf, u, &chance, features);
    BsdfSample sample = {lobe.wi, vec3_all(0.0f), 0.0f};
    if (!lobe.spread) {
        sample.weight = vec3_scale(lobe.weight, 1.0f / chance);
        return sample;
    }
    BsdfValue total = bsdf_eval(bsdf, lobe.wi, features);
    if (total.pdf > 0.0f) {
        sample.weight = vec3_scale(total.value, 1.0f / total.pdf);
        sample.pdf = total.pdf;
    }
    return sample;
}
