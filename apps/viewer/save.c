#include "save.h"

#include <errno.h>
#include <fcntl.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct LayerFile {
    const char *path;
    fluence_report *report;
    bool is_written;
} LayerFile;

static void write_layer(void *context, void *bytes, int size) {
    LayerFile *file = context;
    file->is_written = fluence_write_file(file->path, bytes, (size_t)size, file->report);
}

static bool write_picture(fluence_renderer *renderer, const Picture *picture, const char *path,
                          fluence_report *report) {
    if (!picture->settings.layer)
        return fluence_write_image(renderer, path, &picture->output, report);
    LayerFile file = {.path = path, .report = report};
    stbi_write_png_to_func(write_layer, &file, (int)picture->width, (int)picture->height, 4, picture->canvas.levels, 0);
    return file.is_written;
}

/* Only an exclusive create tells without a race that a name is free, on every file system. */
static bool claim_name(const char *name, int stem, const char *extension, Path path) {
    for (unsigned number = 1;; number++) {
        char suffix[16] = "";
        if (number > 1)
            snprintf(suffix, sizeof suffix, "-%u", number);
        path_format(path, "%.*s%s%s", stem, name, suffix, extension);
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0)
            return close(file) == 0;
        if (errno != EEXIST)
            return false;
    }
}

static bool give_up(const char *name, const char *cause, Path outcome) {
    path_format(outcome, "%.*s cannot be saved: %.*s", PATH_MAX / 4, name, PATH_MAX / 2, cause);
    return fail("%s", outcome);
}

/* Without the draft's name, which would mean nothing to the user. */
static const char *cause_of(const fluence_report *report, const char *draft) {
    const char *error = report ? fluence_report_error(report) : NULL;
    if (!error)
        return "out of memory";
    return strncmp(error, draft, strlen(draft)) == 0 ? error + strlen(draft) + strspn(error + strlen(draft), ": ")
                                                     : error;
}

/* NULL, with the error in `outcome`, unless it names an image file. */
static const char *extension_of(const char *name, Path outcome) {
    const char *extension = strrchr(file_name(name), '.');
    if (extension && fluence_is_image_path(name))
        return extension;
    give_up(name, "the viewer writes only new image files", outcome);
    return NULL;
}

/* A file is written under a hidden name first, so that the real one never holds a part of it. */
static void name_draft(const char *name, const char *extension, Path draft) {
    path_format(draft, "%.*s.fluence-view-%08x%08x%s", (int)(file_name(name) - name), name, arc4random(), arc4random(),
                extension);
}

bool save_check(const Options *options) {
    bool ok = true;
    for (size_t i = 0; ok && i < options->images.count; i++) {
        Path name, draft, outcome;
        outputs_name_image(&(Outputs){.options = options}, i, 1, name);
        const char *extension = extension_of(name, outcome);
        if (!extension)
            return false;
        name_draft(name, extension, draft);
        fluence_report *report = fluence_report_create(false);
        ok = (report && fluence_check_writable(draft, report)) || give_up(name, cause_of(report, draft), outcome);
        fluence_report_destroy(report);
    }
    return ok;
}

static bool save_as(const char *name, fluence_renderer *renderer, const Picture *picture, fluence_report *report,
                    Path outcome) {
    const char *extension = extension_of(name, outcome);
    if (!extension)
        return false;
    int stem = (int)(extension - name);
    char layer_extension[64];
    if (picture->settings.layer) {
        snprintf(layer_extension, sizeof layer_extension, ".%s.png", fluence_layer_name(picture->settings.layer));
        extension = layer_extension;
    }
    Path draft;
    name_draft(name, extension, draft);
    if (!write_picture(renderer, picture, draft, report))
        return give_up(name, cause_of(report, draft), outcome);
    if (!claim_name(name, stem, extension, outcome) || rename(draft, outcome) != 0) {
        const char *cause = strerror(errno);
        unlink(draft);
        return give_up(name, cause, outcome);
    }
    print_line(stderr, "wrote ", "%s", outcome);
    return true;
}

bool save_picture(const Outputs *outputs, fluence_renderer *renderer, const Picture *picture, Path outcome) {
    size_t count = picture->settings.layer || !outputs->options->images.count ? 1 : outputs->options->images.count;
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        Path name, later_outcome;
        outputs_name_image(outputs, i, picture->samples, name);
        fluence_report *report = fluence_report_create(false);
        char *said = ok ? outcome : later_outcome;
        ok = (report ? save_as(name, renderer, picture, report, said) : give_up(name, "out of memory", said)) && ok;
        fluence_report_destroy(report);
    }
    return ok;
}
