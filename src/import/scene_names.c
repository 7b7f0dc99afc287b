#include "import/scene_names.h"

#include "import/json.h"
#include "import/typed_json.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCENES_FOLDER "scenes"
#define CATALOG_NAME "catalog.json"
#define CATALOG_PATH SCENES_FOLDER "/" CATALOG_NAME

/* An empty object if there is no catalog. NULL on failure. */
static json_t *read_catalog(Report *report) {
    Bytes text = {0};
    json_t *catalog = file_exists(CATALOG_PATH) ? json_parse_file(CATALOG_PATH, &text, report) : json_object();
    file_unmap(&text);
    if (json_is_object(catalog))
        return catalog;
    report_set_error(report, "%s: expected an object from names to paths", CATALOG_PATH);
    json_decref(catalog);
    return NULL;
}

static const char *catalog_path(json_t *catalog, const char *name, Arena *arena, Report *report) {
    JsonSource source = {.path = CATALOG_PATH, .report = report};
    return typed_read_path(json_member(json_root(&source, catalog), name), arena);
}

static const char *look_up(json_t *catalog, const char *name, Arena *arena, Report *report) {
    if (!json_object_get(catalog, name)) {
        report_set_error(report, "%s: no such file, and no such scene in %s/ or %s; --list shows the names", name,
                         SCENES_FOLDER, CATALOG_PATH);
        return NULL;
    }
    const char *path = catalog_path(catalog, name, arena, report);
    if (!path || file_exists(path))
        return path;
    report_set_error(report, "%s: %s lists it as %s, which is not there", name, CATALOG_PATH, path);
    return NULL;
}

const char *scene_name_to_path(const char *name, Arena *arena, Report *report) {
    if (file_exists(name))
        return arena_format(arena, report, "%s", name);
    if (strchr(name, '/') || path_has_extension(name, ".json") || path_has_extension(name, ".gltf") ||
        path_has_extension(name, ".glb")) {
        report_set_error(report, "%s: %s", name, strerror(access(name, F_OK) == 0 ? EISDIR : errno));
        return NULL;
    }
    const char *path = arena_format(arena, report, SCENES_FOLDER "/%s.json", name);
    if (!path || file_exists(path))
        return path;
    json_t *catalog = read_catalog(report);
    path = catalog ? look_up(catalog, name, arena, report) : NULL;
    json_decref(catalog);
    return path;
}

/* ---- Listing ---- */

/* A file hides a catalog entry of the same name, as it does in a look-up. */
static bool add_folder(json_t *catalog, Report *report) {
    DIR *folder = opendir(SCENES_FOLDER);
    if (!folder)
        return errno == ENOENT || report_fail(report, "%s: %s", SCENES_FOLDER, strerror(errno));
    bool ok = true;
    for (const struct dirent *entry = NULL; ok && (entry = readdir(folder));) {
        const char *file = entry->d_name, *extension = path_extension(file);
        if (strcmp(extension, ".json") == 0 && extension != file && strcmp(file, CATALOG_NAME) != 0)
            ok =
                json_object_setn_new_nocheck(catalog, file, (size_t)(extension - file), json_string_nocheck(file)) == 0;
    }
    closedir(folder);
    return ok || report_fail(report, "out of memory");
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool visit_in_order(json_t *catalog, fluence_scene_visitor *visit, void *user, Arena *arena, Report *report) {
    const char **names = ARENA_NEW(arena, const char *, json_object_size(catalog), report);
    if (!names)
        return false;
    size_t count = 0;
    for (void *at = json_object_iter(catalog); at; at = json_object_iter_next(catalog, at))
        names[count++] = json_object_iter_key(at);
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        const char *path = catalog_path(catalog, names[i], arena, report);
        if (!path)
            return false;
        visit(user, names[i], path, file_exists(path));
    }
    return true;
}

bool fluence_list_scenes(fluence_scene_visitor *visit, void *user, fluence_report *report) {
    Arena arena = {0};
    json_t *catalog = read_catalog(report);
    bool ok = catalog && add_folder(catalog, report) && visit_in_order(catalog, visit, user, &arena, report);
    json_decref(catalog);
    arena_release(&arena);
    return ok;
}
