/* glTF's metallic-roughness model as two lobes: Lambertian, and GGX facets that each reflect or transmit. Metal, the
 * dielectric's specular layer and glass share their roughness, so they differ only in what a facet does.
 *
 * Directions are in the shading frame, with the normal +z on the viewer's side. Values include the cosine of `wi`,
 * and densities are over solid angle. Refraction does not scale radiance: the factors on entry and exit cancel. */
#pragma once

#include "kernel/albedo.h"
#include "kernel/material.h"
#include "kernel/sampler.h"

typedef struct Bsdf {
    Vec3 wo;
    float alpha;        /* 0 when smooth. */
    float facet_chance; /* Of sampling the facets in place of the diffuse lobe. */
    Vec3 diffuse;
    Vec3 opaque_f0, opaque_f90; /* Metal and the opaque dielectric, with their weights. */
    Vec3 dielectric_f0;
    float dielectric_f90;
    float glass;               /* The weight of the transmitting dielectric. */
    Vec3 tint;                 /* Of what it transmits. */
    float eta;                 /* Index beyond the surface over the viewer's. 1 for a thin wall. */
    bool fresnel_dims_diffuse; /* Appendix B's mix, in place of albedo scaling. */
} Bsdf;

typedef struct BsdfValue {
    Vec3 value;
    float pdf;
} BsdfValue;

typedef struct BsdfSample {
    Vec3 wi;
    Vec3 weight; /* Value over density. Black if the sample failed. */
    float pdf;   /* 0 from a smooth lobe. */
} BsdfSample;

/* ---- Building ---- */

KERNEL bool material_is_lambertian(const MaterialValues *material) {
    return material->metallic == 0.0f && material->specular == 0.0f && material->transmission == 0.0f;
}

/* Turquin 2019, "Practical multiple scattering compensation for microfacet models". */
KERNEL Vec3 multiple_scattering_gain(Vec3 f0, float white_albedo) {
    return vec3_add_scaled(vec3_all(1.0f), f0, 1.0f / white_albedo - 1.0f);
}

KERNEL Vec3 schlick_albedo(Vec3 f0, Vec3 f90, Vec2 albedo) {
    return vec3_add_scaled(vec3_scale(f0, albedo.x), vec3_sub(f90, f0), albedo.y);
}

KERNEL void bsdf_add_glass(Bsdf *bsdf, const MaterialValues *material, const AlbedoTables *tables, float white_albedo,
                           bool entering, bool conserving) {
    float albedo = white_albedo;
    if (material->flags & MATERIAL_SOLID) {
        bsdf->eta = entering ? material->ior : 1.0f / material->ior;
        albedo = albedo_of_glass(tables, bsdf->wo.z, material->roughness, bsdf->eta, vec3_largest(bsdf->dielectric_f0),
                                 bsdf->dielectric_f90);
    }
    bsdf->glass = (1.0f - material->metallic) * material->transmission / (conserving ? albedo : 1.0f);
}

/* With `conserving`, facets regain the light that leaves after several bounces, and the diffuse base gets exactly
 * what the specular layer does not reflect. Without it this is Appendix B of the glTF specification. */
KERNEL Bsdf bsdf_create(const MaterialValues *material, const AlbedoTables *tables, Vec3 wo, bool entering,
                        bool conserving, uint32_t features) {
    Bsdf bsdf;
    bsdf.wo = vec3(wo.x, wo.y, float_max(wo.z, 1e-6f));
    bsdf.alpha = ggx_alpha(material->roughness);
    bsdf.diffuse = bsdf.tint = material->base_color;
    bsdf.opaque_f0 = bsdf.opaque_f90 = vec3_all(0.0f);
    bsdf.dielectric_f0 = vec3_scale(vec3_min(material->dielectric_f0, vec3_all(1.0f)), material->specular);
    bsdf.dielectric_f90 = material->specular;
    bsdf.facet_chance = bsdf.glass = 0.0f;
    bsdf.eta = 1.0f;
    bsdf.fresnel_dims_diffuse = !conserving;
    if (material_is_lambertian(material))
        return bsdf;

    Vec2 albedo = albedo_of_reflection(tables, bsdf.wo.z, material->roughness);
    float kept = conserving ? albedo.x : 1.0f;
    Vec3 metal = vec3_scale(multiple_scattering_gain(material->base_color, kept), material->metallic);
    Vec3 gain = multiple_scattering_gain(bsdf.dielectric_f0, kept);
    Vec3 layer_f0 = vec3_mul(gain, bsdf.dielectric_f0), layer_f90 = vec3_scale(gain, bsdf.dielectric_f90);
    float transmission = features & FEATURE_TRANSMISSION ? material->transmission : 0.0f;
    float opaque = (1.0f - material->metallic) * (1.0f - transmission);
    float passed = conserving ? saturate(1.0f - vec3_largest(schlick_albedo(layer_f0, layer_f90, albedo))) : 1.0f;

    bsdf.opaque_f0 = vec3_add_scaled(vec3_mul(metal, material->base_color), layer_f0, opaque);
    bsdf.opaque_f90 = vec3_add_scaled(metal, layer_f90, opaque);
    bsdf.diffuse = vec3_scale(material->base_color, opaque * passed);
    if (transmission > 0.0f)
        bsdf_add_glass(&bsdf, material, tables, albedo.x, entering, conserving);

    float facets = vec3_sum(schlick_albedo(bsdf.opaque_f0, bsdf.opaque_f90, albedo)) + 3.0f * bsdf.glass * albedo.x;
    float diffuse = vec3_sum(bsdf.diffuse);
    bsdf.facet_chance = diffuse > 0.0f ? facets / (facets + diffuse) : 1.0f;
    return bsdf;
}

/* Whether any light sample can score: false for mirrors, clear glass and black. */
KERNEL bool bsdf_has_spread(const Bsdf *bsdf) {
    return vec3_sum(bsdf->diffuse) > 0.0f || (bsdf->facet_chance > 0.0f && bsdf->alpha > 0.0f);
}

/* ---- One facet ---- */

typedef struct Facet {
    Vec3 reflected, transmitted;
    float transmit_chance;
} Facet;

KERNEL Facet facet_response(const Bsdf *bsdf, float cosine, uint32_t features) {
    Facet facet = {vec3_mix(bsdf->opaque_f0, bsdf->opaque_f90, schlick_weight(cosine)), vec3_all(0.0f), 0.0f};
    if (!(features & FEATURE_TRANSMISSION) || bsdf->glass == 0.0f)
        return facet;

    Vec3 fresnel = vec3_all(1.0f);
    if (bsdf->eta >= 1.0f || refracted_cosine(cosine, bsdf->eta) > 0.0f)
        fresnel =
            vec3_mix(bsdf->dielectric_f0, vec3_all(bsdf->dielectric_f90), glass_schlick_weight(cosine, bsdf->eta));
    facet.reflected = vec3_add_scaled(facet.reflected, fresnel, bsdf->glass);
    facet.transmitted = vec3_scale(bsdf->tint, bsdf->glass * saturate(1.0f - vec3_largest(fresnel)));
    float transmitted = vec3_sum(facet.transmitted);
    facet.transmit_chance = transmitted > 0.0f ? transmitted / (transmitted + vec3_sum(facet.reflected)) : 0.0f;
    return facet;
}

/* A thin wall's transmission is its reflection, mirrored in the surface. */
KERNEL Vec3 mirror_in_surface(Vec3 w) {
    return vec3(w.x, w.y, -w.z);
}

/* ---- Evaluating and sampling ---- */

KERNEL BsdfValue bsdf_value(Vec3 value, float pdf) {
    BsdfValue result = {value, pdf};
    return result;
}

KERNEL BsdfValue facets_eval(const Bsdf *bsdf, Vec3 wi, uint32_t features) {
    bool transmits = wi.z < 0.0f;
    bool refracts = (features & FEATURE_TRANSMISSION) && transmits && bsdf->eta != 1.0f;
    Vec3 sum = refracts ? vec3_add_scaled(bsdf->wo, wi, bsdf->eta) : vec3_add(bsdf->wo, vec3(wi.x, wi.y, fabsf(wi.z)));
    Vec3 normal = vec3_normalize(sum.z < 0.0f ? vec3_negate(sum) : sum);
    float cosine = vec3_dot(bsdf->wo, normal);

    /* The cosine times the Jacobian from facet normals to directions (Walter et al. 2007). */
    float projection = refracts ? cosine * -vec3_dot(wi, normal) * square(bsdf->eta) / vec3_dot(sum, sum) : 0.25f;
    if (!(cosine > 0.0f && projection > 0.0f))
        return bsdf_value(vec3_all(0.0f), 0.0f);

    Facet facet = facet_response(bsdf, cosine, features);
    float density = ggx_visible_density_over_cosine(bsdf->alpha, bsdf->wo, normal) * projection;
    return bsdf_value(vec3_scale(transmits ? facet.transmitted : facet.reflected,
                                 density * ggx_unshadowed(bsdf->alpha, bsdf->wo, wi)),
                      density * (transmits ? facet.transmit_chance : 1.0f - facet.transmit_chance));
}

KERNEL BsdfValue diffuse_eval(const Bsdf *bsdf, Vec3 wi) {
    float pdf = float_max(wi.z, 0.0f) * INV_PI;
    float passed = 1.0f;
    if (bsdf->fresnel_dims_diffuse) {
        float weight = schlick_weight(safe_sqrt(0.5f + 0.5f * vec3_dot(bsdf->wo, wi)));
        passed -= float_mix(vec3_largest(bsdf->dielectric_f0), bsdf->dielectric_f90, weight);
    }
    return bsdf_value(vec3_scale(bsdf->diffuse, pdf * passed), pdf);
}

/* Leaves out smooth lobes. */
KERNEL BsdfValue bsdf_eval(const Bsdf *bsdf, Vec3 wi, uint32_t features) {
    BsdfValue total = diffuse_eval(bsdf, wi);
    total.pdf *= 1.0f - bsdf->facet_chance;
    if (bsdf->facet_chance > 0.0f && bsdf->alpha > 0.0f) {
        BsdfValue facets = facets_eval(bsdf, wi, features);
        total.value = vec3_add(total.value, facets.value);
        total.pdf += bsdf->facet_chance * facets.pdf;
    }
    return total;
}

KERNEL BsdfSample bsdf_sample(const Bsdf *bsdf, Vec2 u, uint32_t features) {
    BsdfSample sample = {vec3(0.0f, 0.0f, 1.0f), vec3_all(0.0f), 0.0f};
    if (choose(bsdf->facet_chance, &u.x)) {
        /* A hash stands in for a third dimension, which only rough glass needs. */
        bool smooth = bsdf->alpha == 0.0f;
        float u_side = smooth ? u.x : unit_float(hash_pair(float_to_bits(u.x), float_to_bits(u.y)));
        Vec3 normal = smooth ? vec3(0.0f, 0.0f, 1.0f) : ggx_sample_visible(bsdf->alpha, bsdf->wo, u);
        Facet facet = facet_response(bsdf, vec3_dot(bsdf->wo, normal), features);
        bool transmits = (features & FEATURE_TRANSMISSION) && u_side < facet.transmit_chance;

        sample.wi = vec3_reflect(bsdf->wo, normal);
        if (transmits)
            sample.wi = bsdf->eta == 1.0f ? mirror_in_surface(sample.wi) : refract(bsdf->wo, normal, bsdf->eta);
        if (transmits != (sample.wi.z < 0.0f))
            return sample;
        if (smooth) {
            float chance = bsdf->facet_chance * (transmits ? facet.transmit_chance : 1.0f - facet.transmit_chance);
            sample.weight = vec3_scale(transmits ? facet.transmitted : facet.reflected, 1.0f / chance);
            return sample;
        }
    } else {
        sample.wi = cosine_sample(u);
    }

    BsdfValue total = bsdf_eval(bsdf, sample.wi, features);
    if (total.pdf > 0.0f) {
        sample.weight = vec3_scale(total.value, 1.0f / total.pdf);
        sample.pdf = total.pdf;
    }
    return sample;
}
