#include "outputs.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FRAME_DIGITS = 4,
    STEM_SIZE = 160 /* Leaves room in a file's name for the time, the samples, the frame and a layer. */
};

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Likewise for outputs, which need not exist yet, and neither need their folders. */
static bool is_same_output(const char *a, const char *b) {
    if (!a || !b || is_same_file(a, "/dev/null"))
        return false;
    Path copies[2];
    char *first = copies[0], *second = copies[1];
    path_format(first, "%s", a);
    path_format(second, "%s", b);
    while (!is_same_file(first, second)) {
        if (strcmp(basename(first), basename(second)) != 0)
            return false;
        if (strcmp(first, second) == 0)
            return true;
        first = dirname(first);
        second = dirname(second);
    }
    return true;
}

static bool is_standard_output(const char *path) {
    return is_same_file(path, "/dev/stdout");
}

/* Pipes and devices keep their names, and so does a folder with its slash, to be refused. */
static bool keeps_its_name(const char *path) {
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    return is_special || is_standard_output(path) || path[strlen(path) - 1] == '/';
}

static size_t image_count(const Outputs *outputs) {
    if (outputs->options->frame.checkpoint.end_sample)
        return 0;
    return outputs->options->images.count ? outputs->options->images.count : 1;
}

/* The frame's number takes the place of the last run of # in the file's name, or else goes before its extension. */
static void number_path(const Outputs *outputs, const char *pattern, Path path) {
    if (!outputs->options->scene.animated || keeps_its_name(pattern)) {
        path_format(path, "%s", pattern);
        return;
    }
    const char *name = file_name(pattern), *mark = strrchr(name, '#'), *dot = strrchr(name, '.');
    const char *end = mark ? mark + 1 : dot ? dot : name + strlen(name), *start = end;
    while (start > name && start[-1] == '#')
        start--;
    path_format(path, "%.*s%s%0*u%s", (int)(start - pattern), pattern, mark ? "" : ".",
                mark ? (int)(end - start) : FRAME_DIGITS, outputs->frame, end);
}

/* The name comes from the scene's file, which must not choose the folder. */
static void make_stem(const char *name, char stem[STEM_SIZE]) {
    snprintf(stem, STEM_SIZE, "%s", name);
    fluence_make_printable(stem);
    for (char *slash = stem; (slash = strchr(slash, '/'));)
        *slash = '_';
}

void outputs_name_image(const Outputs *outputs, size_t index, uint32_t samples, Path path) {
    Path pattern;
    if (outputs->options->images.count) {
        const char *given = outputs->options->images.paths[index];
        bool is_complete = fluence_is_image_path(given) || keeps_its_name(given);
        snprintf(pattern, sizeof pattern, "%s%s", given, is_complete ? "" : ".png");
    } else {
        char stem[STEM_SIZE], when[32];
        make_stem(outputs->scene_name, stem);
        struct tm utc;
        strftime(when, sizeof when, "%Y-%m-%d_%H-%M-%S", gmtime_r(&outputs->started, &utc));
        snprintf(pattern, sizeof pattern, "img/auto_saved/%s.%sz.%usamp.png", stem, when, samples);
    }
    number_path(outputs, pattern, path);
}

const char *outputs_checkpoint(const Outputs *outputs, Path path) {
    if (!outputs->options->frame.checkpoint.path)
        return NULL;
    number_path(outputs, outputs->options->frame.checkpoint.path, path);
    return path;
}

static bool is_checkpoint(const Outputs *outputs, const char *path) {
    const Options *options = outputs->options;
    for (size_t i = 0; options->command == COMMAND_MERGE && i < options->arguments.count; i++)
        if (is_same_file(path, options->arguments.paths[i]))
            return true;
    Path own;
    return is_same_output(path, outputs_checkpoint(outputs, own));
}

static bool has_layers_beside(const Options *options, const char *path) {
    return options->frame.layers && fluence_layers_go_beside(path, options->images.paths, options->images.count);
}

static bool check_file(const Outputs *outputs, const char *path, Messages *messages) {
    const Options *options = outputs->options;
    char lens[PATH_MAX];
    if (is_same_file(path, options->camera_file) ||
        is_same_file(path, fluence_lens_path(options->frame.camera.lens_file, lens, sizeof lens)))
        return fail("%s: writing here would replace the camera or lens file", path);
    if (path != options->cameras_path && is_same_output(path, options->cameras_path))
        return fail("%s: --write-camera names another output", path);
    if (is_checkpoint(outputs, path))
        return fail("%s: writing here would replace a checkpoint", path);
    if (outputs->scene && fluence_scene_has_input(outputs->scene, path))
        return fail("%s: writing here would replace the scene or one of its files", path);
    /* Later frames go to the same folder. */
    return outputs->frame > outputs->options->sequence.first ||
           end_stage(messages, fluence_check_writable(path, messages->report));
}

static bool check_picture(const Outputs *outputs, const char *path, const char *stats, Messages *messages) {
    return is_same_output(stats, path) ? fail("%s: --stats and --out name the same file", path)
                                       : check_file(outputs, path, messages);
}

static bool check_layers(const Outputs *outputs, const char *image, const char *stats, Messages *messages) {
    if (keeps_its_name(image))
        return fail("%s: --aov needs a file to write its layers beside, or an .exr", image);
    Path path;
    for (uint32_t i = 0; path_beside_image(image, outputs->options->frame.layers, i, path); i++)
        if (!check_picture(outputs, path, stats, messages))
            return false;
    return true;
}

static bool check_frame(const Outputs *outputs, Messages *messages) {
    const Options *options = outputs->options;
    Path numbered, path;
    const char *stats = options->stats_path ? numbered : NULL;
    if (stats)
        number_path(outputs, options->stats_path, numbered);
    for (size_t i = 0; i < image_count(outputs); i++) {
        outputs_name_image(outputs, i, FLUENCE_MAX_SAMPLES, path);
        if (!check_picture(outputs, path, stats, messages) ||
            (outputs->scene &&
             !end_stage(messages, fluence_check_image(outputs->scene, &options->frame, path, messages->report))) ||
            (has_layers_beside(options, path) && !check_layers(outputs, path, stats, messages)))
            return false;
    }
    return !stats || check_file(outputs, stats, messages);
}

bool outputs_check(const Outputs *outputs, Messages *messages) {
    const Sequence *sequence = &outputs->options->sequence;
    Outputs each = *outputs;
    for (each.frame = sequence->first; each.frame <= sequence->last; each.frame++)
        if (!check_frame(&each, messages))
            return false;
    const char *cameras = outputs->options->cameras_path;
    return !cameras || (check_file(outputs, cameras, messages) &&
                        end_stage(messages, fluence_check_camera(outputs->scene, &outputs->options->frame, cameras,
                                                                 messages->report)));
}

bool outputs_write_images(const Outputs *outputs, fluence_renderer *renderer, Messages *messages) {
    bool ok = true;
    for (size_t i = 0; i < image_count(outputs); i++) {
        Path path;
        outputs_name_image(outputs, i, fluence_renderer_stats(renderer).samples, path);
        if (fluence_write_image(renderer, path, &outputs->options->output, messages->report))
            print_line(stderr, "wrote ", "%s", path);
        else
            ok = false;
        if (has_layers_beside(outputs->options, path))
            ok = fluence_write_layers(renderer, path, messages->report) && ok;
        if (i == 0 && ok && !cameras_record(outputs->cameras, outputs->options, renderer, path))
            return false;
    }
    return end_stage(messages, ok);
}

bool outputs_write_stats(const Outputs *outputs, const Summary *summary, Messages *messages) {
    if (!outputs->options->stats_path)
        return true;
    Path path;
    number_path(outputs, outputs->options->stats_path, path);
    return summary_write_json(summary, path, messages);
}

FILE *outputs_summary_stream(const Options *options) {
    bool taken = is_standard_output(options->stats_path) || is_standard_output(options->cameras_path);
    for (size_t i = 0; i < options->images.count; i++)
        taken = taken || is_standard_output(options->images.paths[i]);
    return taken ? stderr : stdout;
}
