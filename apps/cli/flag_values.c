/* Strict readers: the whole text must be the value, and nothing is clamped or wrapped. */
#include "flag.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LAST_FRAME 999999

#define QUOTE(number) #number
#define TEXT_OF(macro) QUOTE(macro)

/* The scanners return the text after what they read, or NULL. */

static const char *scan_integer(const char *text, uint32_t low, uint32_t high, uint32_t *value) {
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end = NULL;
    unsigned long long number = strtoull(text, &end, 10);
    *value = (uint32_t)number;
    return number >= low && number <= high ? end : NULL;
}

/* Only numbers that a float holds too: none that would become infinite, or 0, which means the default. */
static const char *scan_number(const char *text, double *value) {
    char *end = NULL;
    errno = 0;
    *value = strtod(text, &end);
    bool fits = *value == 0 || (fabs(*value) >= FLT_MIN && fabs(*value) <= FLT_MAX);
    return end != text && !errno && fits ? end : NULL;
}

static bool is_end(const char *rest) {
    return rest && !*rest;
}

static bool read_on(const Flag *flag, const char *text, void *field) {
    (void)flag, (void)text;
    *(bool *)field = true;
    return true;
}

static bool read_off(const Flag *flag, const char *text, void *field) {
    (void)flag, (void)text;
    *(bool *)field = false;
    return true;
}

static bool read_constant(const Flag *flag, const char *text, void *field) {
    (void)text;
    *(unsigned *)field = flag->low;
    return true;
}

static bool read_text(const Flag *flag, const char *text, void *field) {
    (void)flag;
    *(const char **)field = text;
    return *text;
}

static bool read_paths(const Flag *flag, const char *text, void *field) {
    PathList *list = field;
    return read_text(flag, text, &list->paths[list->count++]);
}

static bool read_integer(const Flag *flag, const char *text, void *field) {
    return is_end(scan_integer(text, flag->low, flag->high, field));
}

static bool read_choice(const Flag *flag, const char *text, void *field) {
    const Choice *choice = flag->choices;
    while (choice->name && strcmp(choice->name, text) != 0)
        choice++;
    *(unsigned *)field = choice->value;
    return choice->name != NULL;
}

static bool read_double(const Flag *flag, const char *text, void *field) {
    (void)flag;
    return is_end(scan_number(text, field));
}

static bool read_double_from_zero(const Flag *flag, const char *text, void *field) {
    return read_double(flag, text, field) && *(double *)field >= 0;
}

static bool read_double_above_zero(const Flag *flag, const char *text, void *field) {
    return read_double(flag, text, field) && *(double *)field > 0;
}

static bool read_field_of_view(const Flag *flag, const char *text, void *field) {
    return read_double_above_zero(flag, text, field) && *(double *)field < 180;
}

static bool read_float(const Flag *flag, const char *text, void *field) {
    double number = 0;
    bool ok = read_double(flag, text, &number);
    *(float *)field = (float)number;
    return ok;
}

static bool read_float_from_zero(const Flag *flag, const char *text, void *field) {
    return read_float(flag, text, field) && *(float *)field >= 0;
}

static bool read_float_above_zero(const Flag *flag, const char *text, void *field) {
    return read_float(flag, text, field) && *(float *)field > 0;
}

static bool is_list(const char *text, int count, double *numbers) {
    for (int i = 0; i < count - 1; i++) {
        text = scan_number(text, &numbers[i]);
        if (!text || *text != ',')
            return false;
        text++;
    }
    return is_end(scan_number(text, &numbers[count - 1]));
}

static bool read_point(const Flag *flag, const char *text, void *field) {
    (void)flag;
    return is_list(text, 3, field);
}

static bool read_intrinsics(const Flag *flag, const char *text, void *field) {
    (void)flag;
    double k[4] = {0};
    bool ok = is_list(text, 4, k);
    *(fluence_intrinsics *)field = (fluence_intrinsics){k[0], k[1], k[2], k[3]};
    return ok && k[0] > 0 && k[1] > 0;
}

static bool read_pose(const Flag *flag, const char *text, void *field) {
    (void)flag;
    double m[16] = {0};
    bool ok = is_list(text, 12, m) || (is_list(text, 16, m) && m[12] == 0 && m[13] == 0 && m[14] == 0 && m[15] == 1);
    memcpy(field, m, 12 * sizeof *m);
    return ok;
}

static bool read_lens(const Flag *flag, const char *text, void *field) {
    fluence_camera_options *camera = field;
    if (read_choice(flag, text, &camera->lens))
        return true;
    camera->lens = FLUENCE_LENS_REAL;
    return read_text(flag, text, &camera->lens_file);
}

static bool read_bytes(const Flag *flag, const char *text, void *field) {
    (void)flag;
    static const char suffixes[] = "KMG";
    double size = 0;
    const char *rest = scan_number(text, &size);
    const char *suffix = rest && *rest ? strchr(suffixes, toupper((unsigned char)*rest)) : NULL;
    if (suffix) {
        size = ldexp(size, 10 * (int)(suffix - suffixes + 1));
        rest++;
    }
    if (!is_end(rest) || size < 1 || size >= 0x1p63)
        return false;
    *(uint64_t *)field = (uint64_t)size;
    return true;
}

static bool read_resolution(const Flag *flag, const char *text, void *field) {
    (void)flag;
    fluence_frame_options *frame = field;
    const char *rest = scan_integer(text, 1, FLUENCE_MAX_IMAGE_SIDE, &frame->width);
    return rest && tolower((unsigned char)*rest) == 'x' &&
           is_end(scan_integer(rest + 1, 1, FLUENCE_MAX_IMAGE_SIDE, &frame->height));
}

static bool read_frames(const Flag *flag, const char *text, void *field) {
    (void)flag;
    Sequence *sequence = field;
    const char *rest = scan_integer(text, 0, LAST_FRAME, &sequence->first);
    return rest && *rest == ':' && is_end(scan_integer(rest + 1, sequence->first, LAST_FRAME, &sequence->last));
}

static bool read_samples(const Flag *flag, const char *text, void *field) {
    (void)flag;
    fluence_checkpoint_options *part = field;
    const char *rest = scan_integer(text, 0, FLUENCE_MAX_SAMPLES, &part->first_sample);
    return rest && *rest == ':' &&
           is_end(scan_integer(rest + 1, part->first_sample + 1, FLUENCE_MAX_SAMPLES, &part->end_sample));
}

static bool read_views(const Flag *flag, const char *text, void *field) {
    BatchOptions *batch = field;
    batch->views = 0;
    batch->views_file = NULL;
    bool is_numeric = !text[strspn(text, "0123456789.+- ")];
    return is_numeric ? read_integer(flag, text, &batch->views) : read_text(flag, text, &batch->views_file);
}

static bool read_elevation(const Flag *flag, const char *text, void *field) {
    return read_double(flag, text, field) && fabs(*(double *)field) <= 90;
}

static bool read_shard(const Flag *flag, const char *text, void *field) {
    (void)flag;
    Shard *shard = field;
    const char *rest = scan_integer(text, 0, INT32_MAX, &shard->index);
    return rest && *rest == '/' && is_end(scan_integer(rest + 1, shard->index + 1, INT32_MAX, &shard->count));
}

static bool read_device(const Flag *flag, const char *text, void *field) {
    static const char numbered[] = "cuda:";
    fluence_renderer_options *renderer = field;
    renderer->device_index = 0;
    if (strncmp(text, numbered, strlen(numbered)) != 0)
        return read_choice(flag, text, &renderer->device);
    renderer->device = FLUENCE_DEVICE_CUDA;
    return is_end(scan_integer(text + strlen(numbered), 0, INT32_MAX, &renderer->device_index));
}

static bool read_environment(const Flag *flag, const char *text, void *field) {
    fluence_environment *environment = field;
    environment->file = NULL;
    if (read_choice(flag, text, &environment->kind))
        return true;
    bool is_numeric = !text[strspn(text, "0123456789.,+-eE ")];
    if (!is_numeric) {
        environment->kind = FLUENCE_ENVIRONMENT_FILE;
        return read_text(flag, text, &environment->file);
    }
    double color[3] = {0};
    if (!read_point(flag, text, color))
        return false;
    environment->kind = FLUENCE_ENVIRONMENT_COLOR;
    for (int i = 0; i < 3; i++)
        environment->color[i] = (float)color[i];
    return color[0] >= 0 && color[1] >= 0 && color[2] >= 0;
}

const ValueKind SWITCH_ON = {read_on, NULL};
const ValueKind SWITCH_OFF = {read_off, NULL};
const ValueKind SWITCH_TO = {read_constant, NULL};
const ValueKind VALUE_TEXT = {read_text, "a name"};
const ValueKind VALUE_PATHS = {read_paths, "a path"};
const ValueKind VALUE_INTEGER = {read_integer, NULL};
const ValueKind VALUE_CHOICE = {read_choice, NULL};
const ValueKind VALUE_FLOAT = {read_float, "a number"};
const ValueKind VALUE_FLOAT_FROM_ZERO = {read_float_from_zero, "a number, 0 or more"};
const ValueKind VALUE_FLOAT_ABOVE_ZERO = {read_float_above_zero, "a number above 0"};
const ValueKind VALUE_DOUBLE = {read_double, "a number"};
const ValueKind VALUE_DOUBLE_FROM_ZERO = {read_double_from_zero, "a number, 0 or more"};
const ValueKind VALUE_DOUBLE_ABOVE_ZERO = {read_double_above_zero, "a number above 0"};
const ValueKind VALUE_FIELD_OF_VIEW = {read_field_of_view, "degrees above 0 and below 180"};
const ValueKind VALUE_POINT = {read_point, "three numbers, as in 0,1.5,-4"};
const ValueKind VALUE_INTRINSICS = {read_intrinsics, "FX,FY,CX,CY in pixels, with FX and FY above 0"};
const ValueKind VALUE_POSE = {read_pose, "a matrix by rows: 12 numbers with commas, or 16 that end in 0,0,0,1"};
const ValueKind VALUE_LENS = {read_lens, "pinhole, thin, or a lens's name or file"};
const ValueKind VALUE_BYTES = {read_bytes, "bytes with an optional K, M or G, as in 1.5G"};
const ValueKind VALUE_RESOLUTION = {read_resolution, "WIDTHxHEIGHT, each from 1 to " TEXT_OF(FLUENCE_MAX_IMAGE_SIDE)};
const ValueKind VALUE_FRAMES = {read_frames, "FIRST:LAST, in order, each from 0 to " TEXT_OF(LAST_FRAME)};
const ValueKind VALUE_SAMPLES = {read_samples, "FIRST:END, as in 0:256 and then 256:512 (--spp takes a count)"};
const ValueKind VALUE_VIEWS = {read_views, "a count from 1 to 100000, or a transforms.json"};
const ValueKind VALUE_ELEVATION = {read_elevation, "degrees from -90 to 90"};
const ValueKind VALUE_SHARD = {read_shard, "I/N with I from 0 to N - 1, as in 0/8"};
const ValueKind VALUE_DEVICE = {read_device, "auto, cpu, cuda or cuda:N"};
const ValueKind VALUE_ENVIRONMENT = {read_environment, "a file, R,G,B of 0 or more, studio or none"};

void flag_describe_value(const Flag *flag, char *text, size_t size) {
    if (flag->kind->expected) {
        snprintf(text, size, "%s", flag->kind->expected);
    } else if (flag->choices) {
        size_t used = 0;
        for (const Choice *choice = flag->choices; choice->name && used < size; choice++) {
            const char *separator = choice[1].name ? ", " : " or ";
            used += (size_t)snprintf(text + used, size - used, "%s%s", used ? separator : "", choice->name);
        }
    } else {
        snprintf(text, size, "a whole number from %u to %u", flag->low, flag->high);
    }
}
