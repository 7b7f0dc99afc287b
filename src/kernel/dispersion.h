/* KHR_materials_dispersion. A path has one place in the spectrum, from 0 at the blue end to 1 at the red. It stays
 * white until it first crosses a dispersive boundary, and takes that place's colour there. */
#pragma once

#include "kernel/vec.h"

/* Three ramps that peak near the Rec. 709 primaries. Each has a mean of 1, so white stays white. */
KERNEL Vec3 spectrum_color(float place) {
    float red = saturate(3.0f * place - 1.5f), blue = saturate(1.5f - 3.0f * place);
    return vec3_scale(vec3(red, 1.0f - red - blue, blue), 3.0f);
}

KERNEL float spectrum_nanometres(float place) {
    return float_mix(425.0f, 665.0f, place);
}

/* Cauchy's equation through `ior` at 587.6 nm, for an Abbe number of 20 / `dispersion`. */
KERNEL float dispersed_ior(float ior, float dispersion, float nanometres) {
    return float_max(ior + (ior - 1.0f) * dispersion / 20.0f * (523655.0f / square(nanometres) - 1.5168f), 1.0f);
}
