#include "batch/folder.h"

#include "batch/hashes.h"

#include <dirent.h>
#include <fcntl.h>
#include <fluence/fluence.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LEAST_DIGITS = 3
};

/* All have as many digits as the last, so that they sort. */
void folder_name_image(const FileSet *files, uint32_t view, Path name) {
    int digits = snprintf(NULL, 0, "%0*u", LEAST_DIGITS, files->views - 1);
    path_format(name, "%0*u.%s", digits, view, files->format);
}

/* False ends the visit. */
typedef bool FileVisitor(const char *path, const char *name, const void *context);

typedef struct Visit {
    const char *folder;
    FileVisitor *visitor;
    const void *context;
} Visit;

static bool visit_file(const Visit *visit, const char *name) {
    Path path;
    path_format(path, "%s/%s", visit->folder, name);
    return visit->visitor(path, name, visit->context);
}

static bool visit_view(const Visit *visit, const FileSet *files, uint32_t view) {
    Path image, name;
    folder_name_image(files, view, image);
    uint32_t beside = fluence_layers_go_beside(image, &(const char *){image}, 1) ? files->layers : 0;
    for (uint32_t i = 0; path_beside_image(image, beside, i, name); i++)
        if (!visit_file(visit, name))
            return false;
    return visit_file(visit, image);
}

static bool visit_files(const Visit *visit, const FileSet *files) {
    for (uint32_t view = 0; view < files->views; view++)
        if (!visit_view(visit, files, view))
            return false;
    return !files->has_cameras || visit_file(visit, CAMERAS_NAME);
}

static bool has_content(const char *path, const char *name, const void *context) {
    (void)name, (void)context;
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

bool folder_holds(const char *folder, const FileSet *files) {
    return visit_files(&(Visit){folder, has_content, NULL}, files);
}

static bool remove_file(const char *path, const char *name, const void *context) {
    (void)name, (void)context;
    unlink(path);
    return true;
}

void folder_remove(const char *folder, const FileSet *files) {
    visit_files(&(Visit){folder, remove_file, NULL}, files);
    if (files->views)
        rmdir(folder);
}

void folder_name_draft(const char *out_dir, uint64_t id, Path draft) {
    path_format(draft, "%s/.fluence-draft-%016" PRIx64, out_dir, id);
}

void folder_discard_draft(const char *draft) {
    int descriptor = open(draft, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(descriptor, entry->d_name, 0);
    closedir(folder);
    rmdir(draft);
}

static bool has_other_name(const char *path, const char *name, const void *wanted) {
    (void)path;
    return strcmp(name, wanted) != 0;
}

static bool is_among(const FileSet *files, const char *name) {
    if (strcmp(name, CAMERAS_NAME) == 0)
        return files->has_cameras;
    uint32_t view = (uint32_t)strtoul(name, NULL, 10);
    return view < files->views && !visit_view(&(Visit){"", has_other_name, name}, files, view);
}

typedef struct Destination {
    const char *folder;
    const FileSet *replaceable;
} Destination;

static bool loses_nothing(const char *path, const char *name, const void *context) {
    const Destination *destination = context;
    Path target;
    path_format(target, "%s/%s", destination->folder, name);
    struct stat status;
    uint64_t ours = 0, theirs = 0;
    return is_among(destination->replaceable, name) || lstat(target, &status) != 0 ||
           (S_ISREG(status.st_mode) && input_hash(path, &ours) && input_hash(target, &theirs) && ours == theirs);
}

bool folder_would_lose_files(const char *draft, const char *folder, const FileSet *files, const FileSet *replaceable) {
    return !visit_files(&(Visit){draft, loses_nothing, &(Destination){folder, replaceable}}, files);
}

static bool move_file(const char *path, const char *name, const void *folder) {
    Path target;
    path_format(target, "%s/%s", (const char *)folder, name);
    return rename(path, target) == 0;
}

bool folder_move_files(const char *draft, const char *folder, const FileSet *files) {
    return visit_files(&(Visit){draft, move_file, folder}, files);
}
