#include "import/lens_file.h"

#include "import/json.h"
#include "import/limits.h"
#include "import/shipped_lenses.h"
#include "import/typed_json.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

/* Lengths for which a float's squares and quotients are sound. */
static const double SHORTEST = 1e-6, LONGEST = 1e6;

static double read_length(Json json, double fallback) {
    double length = json_read_number(json, fallback);
    if (!(length >= SHORTEST && length <= LONGEST))
        json_set_error(json, "expected millimetres above 0, from %g to %g, found %g", SHORTEST, LONGEST, length);
    return length;
}

static void read_shape(Json json, LensSurface *surface) {
    Json radius = json_required(json_member(json, "radius")), terms = json_member(json, "aspheric");
    double length = json_read_number(radius, 0);
    if (length != 0 && fabs(length) < SHORTEST)
        json_set_error(radius, "%g is too small; a flat surface has a radius of 0", length);
    surface->curvature = length == 0 ? 0 : 1 / length;
    surface->conic = json_read_number(json_member(json, "conic"), 0);
    if (json_count(terms) > LENS_MAX_TERMS)
        json_set_error(terms, "expected at most %d terms, A4 to A%d", LENS_MAX_TERMS, 2 * LENS_MAX_TERMS + 2);
    else if (json_read_numbers(terms, json_count(terms), surface->aspheric))
        surface->term_count = json_count(terms);
}

/* A sphere or an ellipsoid ends at its equator. */
static void read_rim(Json json, LensSurface *surface) {
    Json aperture = json_required(json_member(json, "aperture"));
    surface->rim = read_length(aperture, 1) / 2;
    double reach = surface->rim * fabs(surface->curvature) * sqrt(fmax(1 + surface->conic, 0));
    if (reach > 1)
        json_warn(aperture, "value-clamped", "%g is wider than the surface, which ends at a diameter of %g",
                  2 * surface->rim, 2 * surface->rim / reach);
    surface->rim /= fmax(reach / 0.9999, 1);
    if (json_ok(json) && !(fabs(surface_rim_sag(surface)) <= LONGEST))
        json_set_error(json_member(json, "aspheric"), "the terms give a sag of %g mm at the rim",
                       surface_rim_sag(surface));
}

static void read_thickness(Json json, Prescription *lens, uint32_t index) {
    Json thickness = json_member(json, "thickness"), focus = json_member(json, "focus");
    if (json_read_numbers(focus, 2, (double[2]){0})) {
        if (lens->closest_gap > 0)
            json_set_error(focus, "surfaces[%u] already has the focusing gap", lens->focusing_surface);
        lens->focusing_surface = index;
        lens->closest_gap = read_length(json_item(focus, 1), 1);
        thickness = json_item(focus, 0);
    }
    bool is_computed = json_read_number(json_required(thickness), 0) == 0 && index + 1 == lens->surface_count;
    lens->surfaces[index].thickness = is_computed ? 0 : read_length(thickness, 1);
}

static void make_stop(Json json, Prescription *lens, uint32_t index) {
    LensSurface *stop = &lens->surfaces[index];
    double ior = index ? stop[-1].ior : 1;
    if (lens->stop != UINT32_MAX)
        json_set_error(json_member(json, "stop"), "surfaces[%u] is already the stop", lens->stop);
    if (stop->curvature != 0 || stop->term_count || (json_present(json_member(json, "ior")) && stop->ior != ior))
        json_warn(json, "stop-refracts", "the stop is flat and does not refract, so its shape and ior are ignored");
    *stop = (LensSurface){.thickness = stop->thickness, .ior = ior};
    lens->stop = index;
}

static void read_surface(Json json, Prescription *lens, uint32_t index) {
    static const char *const KEYS[] = {"radius", "thickness", "aperture", "ior",   "stop",
                                       "abbe",   "conic",     "aspheric", "focus", NULL};
    LensSurface *surface = &lens->surfaces[index];
    typed_check_keys(json, KEYS);
    read_shape(json, surface);
    read_thickness(json, lens, index);
    surface->ior = json_read_number(json_member(json, "ior"), 1);
    if (surface->ior < 1)
        json_set_error(json_member(json, "ior"), "expected 1 or more, found %g; air is 1", surface->ior);
    if (json_read_bool(json_member(json, "stop"), false))
        make_stop(json, lens, index);
    read_rim(json, surface);
}

static bool read_surfaces(Json json, Prescription *lens) {
    lens->surface_count = json_count(json);
    if (lens->surface_count < 2 || lens->surface_count > LENS_MAX_SURFACES)
        return json_fail(json, "expected 2 to %d surfaces, found %u", LENS_MAX_SURFACES, lens->surface_count);
    lens->stop = UINT32_MAX;
    for (uint32_t i = 0; i < lens->surface_count && json_ok(json); i++)
        read_surface(json_required(json_item(json, i)), lens, i);
    return json_ok(json) && (lens->stop != UINT32_MAX || json_fail(json, "one surface must have \"stop\": true"));
}

static bool check_optics(Json surfaces, Prescription *lens) {
    FirstOrder optics = prescription_first_order(lens);
    LensSurface *rear = &lens->surfaces[lens->surface_count - 1];
    if (!(optics.focal_length > 0 && optics.back_focus > 0 && optics.back_focus <= LONGEST))
        return json_fail(surfaces, "they form no image behind the last one; list them from the scene to the film, with "
                                   "a positive radius for a centre on the film side");
    if (!isfinite(optics.pupil_depth))
        return json_fail(surfaces, "the stop is at a focus, so the lens has no entrance pupil");
    if (rear->thickness == 0)
        rear->thickness = optics.back_focus;
    return rear->thickness > surface_rim_sag(rear) ||
           json_fail(json_item(surfaces, lens->surface_count - 1), "its rim reaches through the film");
}

static void read_body(Json root, Prescription *lens) {
    Json sensor = json_member(root, "sensor"), blades = json_member(root, "blades");
    json_read_numbers(sensor, 2, (double[2]){0});
    lens->sensor_height = read_length(json_item(sensor, 1), 24);
    lens->blades = (uint32_t)json_read_integer(blades, 0, FLUENCE_MAX_BLADES, 0);
    if (lens->blades == 1 || lens->blades == 2)
        json_set_error(blades, "an iris has 3 blades or more, or 0 to be round");

    const char *name = json_read_string(json_member(root, "name"), ""), *file = path_name(root.source->path);
    int length = (int)(*name ? strlen(name) : strlen(file) - (path_has_extension(file, ".json") ? strlen(".json") : 0));
    snprintf(lens->name, sizeof lens->name, "%.*s", length, *name ? name : file);
}

/* Takes over `tree`, which is NULL after a syntax error. */
static bool read_tree(JsonSource *source, json_t *tree, Prescription *lens) {
    static const char *const KEYS[] = {"surfaces",    "sensor",  "blades",
                                       "name",        "source",  "apertures",
                                       "focalLength", "fNumber", "closeFocusMagnification",
                                       NULL};
    if (!tree)
        return false;
    *lens = (Prescription){0};
    Json root = json_root(source, tree);
    typed_check_keys(root, KEYS);
    read_body(root, lens);
    Json surfaces = json_required(json_member(root, "surfaces"));
    bool ok = read_surfaces(surfaces, lens) && check_optics(surfaces, lens);
    json_decref(tree);
    return ok;
}

static bool read_file(const char *path, Prescription *lens, Report *report) {
    if (!path_has_extension(path, ".json"))
        return report_fail(report, "%s: a lens must be a .json file", path);
    JsonSource source = {.path = path, .report = report};
    if (!json_map_file(path, &source.text, report))
        return false;
    bool ok = source.text.size <= MAX_LENS_BYTES
                  ? read_tree(&source, json_parse(source.text, true, path, report), lens)
                  : report_fail(report, "%s: its %zu bytes are past a lens's limit of %" PRIu64, path, source.text.size,
                                MAX_LENS_BYTES);
    file_unmap(&source.text);
    return ok;
}

static bool read_shipped(const ShippedLens *shipped, Prescription *lens, Report *report) {
    JsonSource source = {shipped->name, report, .text = {(const uint8_t *)shipped->text, strlen(shipped->text)}};
    return read_tree(&source, json_parse(source.text, false, source.path, report), lens);
}

static bool fail_to_find(const char *name, Report *report) {
    char names[256] = "pinhole, thin";
    for (const ShippedLens *shipped = SHIPPED_LENSES; shipped->name; shipped++)
        snprintf(names + strlen(names), sizeof names - strlen(names), ", %s", shipped->name);
    return report_fail(report, "no lens \"%s\": it is not a file, not in scenes/lenses, and none of %s", name, names);
}

const char *fluence_lens_path(const char *name, char *path, size_t size) {
    static const char *const AFFIXES[][2] = {{"", ""}, {"scenes/lenses/", ""}, {"scenes/lenses/", ".json"}};
    for (size_t i = 0; name && i < sizeof AFFIXES / sizeof *AFFIXES; i++)
        if ((size_t)snprintf(path, size, "%s%s%s", AFFIXES[i][0], name, AFFIXES[i][1]) < size && file_exists(path))
            return path;
    return NULL;
}

bool lens_file_read(const char *name, Prescription *lens, Report *report) {
    char path[PATH_MAX];
    if (fluence_lens_path(name, path, sizeof path))
        return read_file(path, lens, report);
    size_t stem = strlen(name) - (path_has_extension(name, ".json") ? strlen(".json") : 0);
    for (const ShippedLens *shipped = SHIPPED_LENSES; shipped->name; shipped++)
        if (strncmp(shipped->name, name, stem) == 0 && !shipped->name[stem])
            return read_shipped(shipped, lens, report);
    return fail_to_find(name, report);
}

const char *fluence_shipped_lens(uint32_t index) {
    const ShippedLens *shipped = SHIPPED_LENSES;
    for (; shipped->name && index > 0; index--)
        shipped++;
    return shipped->name;
}
