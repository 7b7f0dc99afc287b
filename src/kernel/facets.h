/* The lobe of GGX facets that each reflect or transmit. Metal, the dielectric's specular layer and glass share their
 * roughness, so they differ only in what a facet does. Refraction does not scale radiance: the factors on entry and
 * exit cancel. */
#pragma once

#include "kernel/feature.h"
#include "kernel/fresnel.h"
#include "kernel/ggx.h"
#include "kernel/lobe.h"
#include "kernel/sampler.h"

typedef struct Facets {
    Vec2 alpha;
    Fresnel opaque;     /* Metal and the opaque dielectric, with their weights. */
    Fresnel dielectric; /* Without its weight. */
    Vec3 glass;         /* The weight of the transmitting dielectric. */
    Vec3 tint;          /* Of what it transmits. */
    float eta;          /* Index beyond the surface over the viewer's. 1 for a thin wall. */
    float film;         /* The share of iridescence that passes the very colours which it does not reflect. */
} Facets;

KERNEL bool facets_transmit(const Facets *facets, uint32_t features) {
    return (features & FEATURE_TRANSMISSION) && facets->glass.x > 0.0f;
}

/* What a reflection takes from the light that goes on. In glTF a tinted one takes its largest channel from all. */
KERNEL Vec3 facets_withheld(const Facets *facets, Vec3 reflected, uint32_t features) {
    Vec3 largest = vec3_all(vec3_largest(reflected));
    return (features & FEATURE_IRIDESCENCE) && facets->film > 0.0f ? vec3_mix(largest, reflected, facets->film)
                                                                   : largest;
}

KERNEL Vec3 facets_passed(const Facets *facets, Vec3 reflected, uint32_t features) {
    return vec3_max(vec3_sub(vec3_all(1.0f), facets_withheld(facets, reflected, features)), vec3_all(0.0f));
}

typedef struct Facet {
    Vec3 reflected, transmitted;
    float transmit_chance;
} Facet;

KERNEL Facet facet_response(const Facets *facets, float cosine, uint32_t features) {
    Facet facet = {fresnel_at(facets->opaque, schlick_weight(cosine)), vec3_all(0.0f), 0.0f};
    if (!facets_transmit(facets, features))
        return facet;

    Vec3 fresnel = vec3_all(1.0f);
    if (facets->eta >= 1.0f || refracted_cosine(cosine, facets->eta) > 0.0f)
        fresnel = fresnel_at(facets->dielectric, schlick_weight(thinner_side_cosine(cosine, facets->eta)));
    facet.reflected = vec3_add(facet.reflected, vec3_mul(fresnel, facets->glass));
    facet.transmitted = vec3_mul(facets->tint, vec3_mul(facets->glass, facets_passed(facets, fresnel, features)));
    facet.transmit_chance = lobe_chance(vec3_sum(facet.transmitted), vec3_sum(facet.reflected));
    return facet;
}

/* A thin wall's transmission is its reflection, mirrored in the surface. */
KERNEL BsdfValue facets_eval(const Facets *facets, Vec3 wo, Vec3 wi, uint32_t features) {
    if (ggx_is_smooth(facets->alpha))
        return bsdf_value_none();
    bool transmits = wi.z < 0.0f;
    bool refracts = (features & FEATURE_TRANSMISSION) && transmits && facets->eta != 1.0f;
    Vec3 sum = refracts ? vec3_add_scaled(wo, wi, facets->eta) : vec3_add(wo, vec3(wi.x, wi.y, fabsf(wi.z)));
    Vec3 normal = vec3_normalize(sum.z < 0.0f ? vec3_negate(sum) : sum);
    float cosine = vec3_dot(wo, normal);

    /* The cosine times the Jacobian from facet normals to directions (Walter et al. 2007). */
    float projection = refracts ? cosine * -vec3_dot(wi, normal) * square(facets->eta) / vec3_dot(sum, sum) : 0.25f;
    if (!(cosine > 0.0f && projection > 0.0f))
        return bsdf_value_none();

    Facet facet = facet_response(facets, cosine, features);
    float density = ggx_visible_density_over_cosine(facets->alpha, wo, normal) * projection;
    return bsdf_value(
        vec3_scale(transmits ? facet.transmitted : facet.reflected, density * ggx_unshadowed(facets->alpha, wo, wi)),
        density * (transmits ? facet.transmit_chance : 1.0f - facet.transmit_chance));
}

KERNEL LobeSample facets_sample(const Facets *facets, Vec3 wo, Vec2 u, uint32_t features) {
    /* A hash stands in for a third dimension, which only rough glass needs. */
    bool smooth = ggx_is_smooth(facets->alpha);
    float u_side = smooth ? u.x : unit_float(hash_pair(float_to_bits(u.x), float_to_bits(u.y)));
    Vec3 normal = smooth ? vec3(0.0f, 0.0f, 1.0f) : ggx_sample_visible(facets->alpha, wo, u);
    Facet facet = facet_response(facets, vec3_dot(wo, normal), features);
    bool transmits = (features & FEATURE_TRANSMISSION) && u_side < facet.transmit_chance;

    Vec3 wi = vec3_reflect(wo, normal);
    if (transmits)
        wi = facets->eta == 1.0f ? mirror_in_surface(wi) : refract(wo, normal, facets->eta);
    if (transmits != (wi.z < 0.0f))
        return lobe_sample_failed();
    if (!smooth)
        return lobe_sample_spread(wi);
    return lobe_sample_smooth(wi, transmits ? vec3_scale(facet.transmitted, 1.0f / facet.transmit_chance)
                                            : vec3_scale(facet.reflected, 1.0f / (1.0f - facet.transmit_chance)));
}
