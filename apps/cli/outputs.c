#include "outputs.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

/* Longer than any path, so that a name cut short here is refused and not written. */
typedef char ImagePath[PATH_MAX + 1];

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool is_standard_output(const char *path) {
    return is_same_file(path, "/dev/stdout");
}

/* Pipes and devices keep their names, and so does a folder with its slash, to be refused. */
static bool needs_extension(const char *path) {
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    return !fluence_is_image_path(path) && !is_special && !is_standard_output(path) && path[strlen(path) - 1] != '/';
}

static size_t image_count(const Outputs *outputs) {
    return outputs->options->images.count ? outputs->options->images.count : 1;
}

static void name_image(const Outputs *outputs, size_t index, uint32_t samples, ImagePath path) {
    if (outputs->options->images.count) {
        const char *given = outputs->options->images.paths[index];
        snprintf(path, sizeof(ImagePath), "%s%s", given, needs_extension(given) ? ".png" : "");
        return;
    }
    char when[32];
    struct tm utc;
    strftime(when, sizeof when, "%Y-%m-%d_%H-%M-%S", gmtime_r(&outputs->started, &utc));
    snprintf(path, sizeof(ImagePath), "img/auto_saved/%s.%sz.%usamp.png", outputs->scene.name, when, samples);
}

static bool check_file(const Outputs *outputs, const char *path, Messages *messages) {
    if (is_same_file(path, outputs->scene.path))
        return fail("%s: writing here would replace the scene", path);
    if (is_same_file(path, outputs->options->scene.environment.file))
        return fail("%s: writing here would replace the environment map", path);
    return end_stage(messages, fluence_check_writable(path, messages->report));
}

bool outputs_check(const Outputs *outputs, Messages *messages) {
    const char *stats = outputs->options->stats_path;
    for (size_t i = 0; i < image_count(outputs); i++) {
        ImagePath path;
        name_image(outputs, i, FLUENCE_MAX_SAMPLES, path);
        if (stats && (strcmp(stats, path) == 0 || (is_same_file(stats, path) && !is_same_file(path, "/dev/null"))))
            return fail("%s: --stats and --out name the same file", path);
        if (!check_file(outputs, path, messages))
            return false;
    }
    return !stats || check_file(outputs, stats, messages);
}

bool outputs_write_images(const Outputs *outputs, fluence_renderer *renderer, Messages *messages) {
    bool ok = true;
    for (size_t i = 0; i < image_count(outputs); i++) {
        ImagePath path;
        name_image(outputs, i, fluence_renderer_stats(renderer).samples, path);
        if (fluence_write_image(renderer, path, &outputs->options->output, messages->report))
            print_line(stderr, "wrote ", "%s", path);
        else
            ok = false;
    }
    return end_stage(messages, ok);
}

FILE *outputs_summary_stream(const Options *options) {
    bool taken = is_standard_output(options->stats_path);
    for (size_t i = 0; i < options->images.count; i++)
        taken = taken || is_standard_output(options->images.paths[i]);
    return taken ? stderr : stdout;
}
