/* The commands that describe and do not render: info, devices and --list. */
#include "commands.h"
#include "json.h"
#include "paths.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

typedef struct Count {
    const char *name;
    uint64_t value;
} Count;

static void print_info_text(const fluence_scene *scene, const fluence_scene_info *info, const Count *counts) {
    print_line(stdout, "", "%-20s%s", "path", info->path);
    for (const Count *count = counts; count->name; count++)
        printf("%-20s%" PRIu64 "\n", count->name, count->value);
    for (uint32_t i = 0; i < info->cameras; i++) {
        const char *name = fluence_scene_camera_name(scene, i);
        print_line(stdout, "", "camera %-13u%s", i, *name ? name : "(unnamed)");
    }
    const double *low = info->bounds_min, *high = info->bounds_max;
    printf("%-20s%g,%g,%g to %g,%g,%g\n", "bounds", low[0], low[1], low[2], high[0], high[1], high[2]);
    if (info->samples)
        printf("%-20s%u\n", "spp", info->samples);
}

/* JSON has no infinity, so bounds that are not finite are null. */
static json_t *json_from_point(const double point[3]) {
    json_t *array = json_pack("[fff]", point[0], point[1], point[2]);
    return array ? array : json_null();
}

static bool print_info_json(const fluence_scene *scene, const fluence_scene_info *info, const Count *counts,
                            const fluence_report *report) {
    json_t *root = json_pack("{so}", "path", json_from_text(info->path));
    int failed = 0;
    for (const Count *count = counts; count->name; count++)
        failed |= json_object_set_new(root, count->name, json_integer((json_int_t)count->value));
    json_t *cameras = json_array();
    for (uint32_t i = 0; i < info->cameras; i++)
        failed |= json_array_append_new(cameras, json_from_text(fluence_scene_camera_name(scene, i)));
    failed |= json_object_set_new(root, "spp", info->samples ? json_integer(info->samples) : json_null());
    failed |= json_object_set_new(root, "cameras", cameras);
    failed |= json_object_set_new(root, "bounds_min", json_from_point(info->bounds_min));
    failed |= json_object_set_new(root, "bounds_max", json_from_point(info->bounds_max));
    failed |= json_object_set_new(root, "warnings", json_from_messages(report, FLUENCE_WARNING));
    failed |= json_object_set_new(root, "notes", json_from_messages(report, FLUENCE_NOTE));
    /* A failed write is reported on the way out. */
    failed = failed || (json_dumpf(root, stdout, DUMP_FLAGS | JSON_INDENT(2)) != 0 && !ferror(stdout));
    json_decref(root);
    if (failed)
        return fail("out of memory");
    putchar('\n');
    return true;
}

bool run_info(const Options *options, Messages *messages) {
    const fluence_scene *scene = fluence_scene_load(options->scene_name, &options->scene, messages->report);
    if (!end_stage(messages, scene != NULL))
        return false;
    fluence_scene_info info = fluence_scene_describe(scene);
    const Count counts[] = {
        {"triangles", info.triangles},
        {"distinct_triangles", info.distinct_triangles},
        {"meshes", info.meshes},
        {"instances", info.instances},
        {"spheres", info.spheres},
        {"cubes", info.cubes},
        {"materials", info.materials},
        {"images", info.images},
        {"punctual_lights", info.punctual_lights},
        {"width", info.width},
        {"height", info.height},
        {"depth", info.depth},
        {0},
    };
    if (options->json)
        return print_info_json(scene, &info, counts, messages->report);
    print_info_text(scene, &info, counts);
    return true;
}

static void print_scene_name(void *user, const char *name, const char *path, bool present) {
    ++*(size_t *)user;
    print_line(stdout, "", "%-27s %s%s", name, path, present ? "" : " (absent)");
}

bool run_list(Messages *messages) {
    size_t count = 0;
    bool ok = end_stage(messages, fluence_list_scenes(print_scene_name, &count, messages->report));
    if (ok && count == 0)
        print_line(stderr, "note: ", "there are no scenes in ./scenes");
    return ok;
}

static void print_device(void *user, const fluence_device_info *device) {
    (void)user;
    printf("%-8s %-12s %s\n", device->id, device->usable ? "ready" : "unavailable", device->description);
}

/* The optional programs lie beside this one. */
static void print_program(const char *id, const char *name, const char *use) {
    Path path;
    fluence_device_info info = {.usable = path_beside_program(name, path) && access(path, X_OK) == 0};
    snprintf(info.id, sizeof info.id, "%s", id);
    snprintf(info.description, sizeof info.description, "%s %s", name,
             info.usable ? use : "is not beside this program; install or build it");
    print_device(NULL, &info);
}

void print_devices(void) {
    fluence_list_devices(print_device, NULL);
    print_program("viewer", "fluence-view", "opens the window of `fluence view`, where there is a display");
    print_program("mpi", "fluence-mpi", "shares a render or a batch among the ranks of mpirun");
}

void note_unused_device_flags(const Options *options, const char *device) {
    if (device && strcmp(device, "cpu") != 0)
        return;
    if (options->renderer.max_memory)
        print_line(stderr, "note: ", "--max-memory has no effect on the CPU");
    if (options->renderer.validate_optix)
        print_line(stderr, "note: ", "--optix-validate has no effect on the CPU");
}
