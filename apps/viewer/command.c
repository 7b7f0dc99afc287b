#include "command.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_SIZE = 32,
    LIST_SIZE = 12 * NUMBER_SIZE
};

/* Those that are written from the settings, or that mean nothing to the picture. */
static const char OWN_FLAGS[] =
    " --out --headless --timing --res --spp --depth --tonemap --exposure --denoise --no-nee --env --env-strength"
    " --env-rotation --scene --variant --animation --frame-time --camera --camera-file --eye --look-at --pose"
    " --pose-axes --fovy --ortho-height --intrinsics --lens --aperture --focus --f-stop --camera-weight"
    " --no-exit-pupil ";

static void put_quoted(FILE *line, const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:=@";
    if (*word && !word[strspn(word, PLAIN)]) {
        fputs(word, line);
        return;
    }
    fputc('\'', line);
    for (const char *c = word; *c; c++)
        if (*c == '\'')
            fputs("'\\''", line);
        else
            fputc(*c, line);
    fputc('\'', line);
}

static void put_switch(FILE *line, const char *flag, bool is_on) {
    if (is_on)
        fprintf(line, " %s", flag);
}

/* Nothing for NULL. */
static void put_text(FILE *line, const char *flag, const char *value) {
    if (!value)
        return;
    fprintf(line, " %s%c", flag, strncmp(value, "--", 2) == 0 ? '=' : ' ');
    put_quoted(line, value);
}

/* The fewest digits that read back as the same number. */
static int print_number(char text[NUMBER_SIZE], double value, bool is_float) {
    int length = 0;
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        length = snprintf(text, NUMBER_SIZE, "%.*g", digits, value);
        if ((is_float ? (float)strtod(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    return length;
}

static void print_list(char text[LIST_SIZE], const double *values, int count, bool are_floats) {
    for (int i = 0; i < count; i++) {
        text += print_number(text, values[i], are_floats);
        *text++ = i + 1 < count ? ',' : '\0';
    }
}

static void put_list(FILE *line, const char *flag, bool is_given, const double *values, int count) {
    char text[LIST_SIZE];
    print_list(text, values, count, false);
    put_text(line, flag, is_given ? text : NULL);
}

/* Nothing for 0, which is the default. */
static void put_number(FILE *line, const char *flag, double value) {
    put_list(line, flag, value != 0, &value, 1);
}

static void put_float(FILE *line, const char *flag, bool is_given, float value) {
    char text[NUMBER_SIZE];
    print_number(text, value, true);
    put_text(line, flag, is_given ? text : NULL);
}

static const char *choice_name(const char *flag, unsigned value) {
    const Choice *choice = flag_named(flag)->choices;
    while (choice->name && choice->value != value)
        choice++;
    return choice->name;
}

static void put_choice(FILE *line, const char *flag, unsigned value) {
    put_text(line, flag, value ? choice_name(flag, value) : NULL);
}

const char *environment_text(const fluence_environment *environment, char *text, size_t size) {
    if (environment->kind != FLUENCE_ENVIRONMENT_COLOR)
        return environment->kind == FLUENCE_ENVIRONMENT_FILE ? environment->file
                                                             : choice_name("--env", environment->kind);
    char list[LIST_SIZE];
    print_list(list, (double[]){environment->color[0], environment->color[1], environment->color[2]}, 3, true);
    snprintf(text, size, "%s", list);
    return text;
}

static void put_scene(FILE *line, const fluence_scene_options *scene) {
    const fluence_environment *environment = &scene->environment;
    char color[LIST_SIZE];
    put_text(line, "--scene", scene->scene);
    put_text(line, "--variant", scene->variant);
    put_text(line, "--animation", scene->animation);
    put_list(line, "--frame-time", scene->has_time, &scene->time, 1);
    put_text(line, "--env", environment_text(environment, color, sizeof color));
    put_float(line, "--env-strength", environment->has_strength, environment->strength);
    put_float(line, "--env-rotation", environment->has_rotation, environment->rotation);
}

static void put_camera(FILE *line, const fluence_camera_options *camera) {
    fluence_intrinsics k = camera->intrinsics;
    double pose[12];
    memcpy(pose, camera->pose, sizeof pose);
    put_text(line, "--camera", camera->name);
    put_list(line, "--pose", camera->has_pose, pose, 12);
    put_choice(line, "--pose-axes", camera->axes);
    put_list(line, "--eye", camera->has_eye, camera->eye, 3);
    put_list(line, "--look-at", camera->has_look_at, camera->look_at, 3);
    put_number(line, "--fovy", camera->fovy);
    put_number(line, "--ortho-height", camera->ortho_height);
    put_list(line, "--intrinsics", k.fx > 0, (double[]){k.fx, k.fy, k.cx, k.cy}, 4);
    put_text(line, "--lens",
             camera->lens == FLUENCE_LENS_REAL ? camera->lens_file : choice_name("--lens", camera->lens));
    put_number(line, "--aperture", camera->aperture);
    put_number(line, "--focus", camera->focus);
    put_number(line, "--f-stop", camera->f_stop);
    put_choice(line, "--camera-weight", camera->weight);
    put_switch(line, "--no-exit-pupil", camera->no_exit_pupil);
}

static void put_picture(FILE *line, const Settings *settings) {
    const fluence_frame_options *frame = &settings->frame;
    if (frame->width)
        fprintf(line, " --res %ux%u", frame->width, frame->height);
    if (frame->samples)
        fprintf(line, " --spp %u", frame->samples);
    put_number(line, "--depth", frame->depth);
    put_switch(line, "--no-nee", frame->no_light_sampling);
    put_switch(line, "--denoise", frame->denoise);
    put_text(line, "--aov", fluence_layer_name(settings->layer));
    put_choice(line, "--tonemap", settings->output.view_transform);
    put_float(line, "--exposure", settings->output.exposure > 0, settings->output.exposure);
}

static bool is_own(const Flag *flag) {
    char spaced[64];
    snprintf(spaced, sizeof spaced, " %s ", flag->name);
    return strstr(OWN_FLAGS, spaced) != NULL;
}

static void put_other_flags(FILE *line, const GivenFlag *given) {
    for (; given->flag; given++) {
        if (is_own(given->flag))
            continue;
        put_switch(line, given->flag->name, !given->value);
        put_text(line, given->flag->name, given->value);
    }
}

char *command_line(const Options *options, const Settings *settings) {
    char *text = NULL;
    size_t size = 0;
    FILE *line = open_memstream(&text, &size);
    if (!line)
        return NULL;
    fputs(settings->scene_name[0] == '-' ? "fluence render ./" : "fluence render ", line);
    put_quoted(line, settings->scene_name);
    put_picture(line, settings);
    put_scene(line, &settings->scene);
    put_camera(line, &settings->frame.camera);
    put_other_flags(line, options->given);
    fclose(line);
    return text;
}
