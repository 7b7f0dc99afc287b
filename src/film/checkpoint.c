#include "film/checkpoint.h"

#include "base/output_file.h"

#include <errno.h>
#include <stdio.h>
#include <xxhash.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");
static_assert(sizeof(FilmSum) == 8 && sizeof(PixelNoise) == 32 && PLANE_COUNT == 3, "a change needs a new version");

static const char SIGNATURE[8] = {'\x89', 'F', 'L', 'U', 'S', 'U', 'M', '\n'};

enum {
    ALIGNMENT = 16 /* Sections are read where they lie. */
};
static_assert(ALIGNMENT % alignof(PixelNoise) == 0, "the records would be misaligned");

#define LARGEST_SPREAD 0x1p80f /* Far above the cube of the most samples. */

static size_t padding_after(size_t size) {
    return -size % ALIGNMENT;
}

void checkpoint_add(Checkpoint *checkpoint, const char *name, const void *content, size_t size) {
    uint32_t index = checkpoint->header.section_count++;
    checkpoint->sections[index] = (SectionHeader){.size = size};
    snprintf(checkpoint->sections[index].name, CHECKPOINT_NAME_SIZE, "%s", name);
    checkpoint->contents[index] = content;
}

void checkpoint_add_film(Checkpoint *checkpoint, const Film *film) {
    CheckpointHeader *header = &checkpoint->header;
    header->width = film->layout.width;
    header->height = film->layout.height;
    header->planes = film->layout.planes;
    header->film_scale = film->layout.scale;
    checkpoint_add(checkpoint, "sums", film->sums, film_sum_count(&film->layout) * sizeof(FilmSum));
    if (film->noise)
        checkpoint_add(checkpoint, "noise", film->noise, film_pixel_count(&film->layout) * sizeof(PixelNoise));
}

static bool sum_up(const Bytes *parts, size_t count, uint64_t *checksum) {
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return false;
    XXH3_64bits_reset(state);
    for (size_t i = 0; i < count; i++)
        XXH3_64bits_update(state, parts[i].data, parts[i].size);
    *checksum = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return true;
}

bool checkpoint_write(const Checkpoint *checkpoint, Report *report) {
    static const uint8_t zeros[ALIGNMENT];
    CheckpointHeader header = checkpoint->header;
    memcpy(header.signature, SIGNATURE, sizeof SIGNATURE);
    header.version = CHECKPOINT_VERSION;

    Bytes parts[3 * CHECKPOINT_MAX_SECTIONS + 2] = {{(const uint8_t *)&header, sizeof header}};
    size_t count = 1;
    for (uint32_t i = 0; i < header.section_count; i++) {
        const SectionHeader *section = &checkpoint->sections[i];
        parts[count++] = (Bytes){(const uint8_t *)section, sizeof *section};
        parts[count++] = (Bytes){checkpoint->contents[i], section->size};
        parts[count++] = (Bytes){zeros, padding_after(section->size)};
    }
    uint64_t checksum = 0;
    if (!sum_up(parts, count, &checksum))
        return report_fail(report, "%s: out of memory", checkpoint->path);
    parts[count++] = (Bytes){(const uint8_t *)&checksum, sizeof checksum};
    return output_file_write_durably(checkpoint->path, parts, count, report);
}

bool checkpoint_damaged(const Checkpoint *checkpoint, const char *sign, Report *report) {
    return report_fail(report, "%s: the checkpoint is damaged: %s", checkpoint->path, sign);
}

/* The version comes before the checksum, which a later version may compute in another way. */
static bool read_header(Checkpoint *checkpoint, Report *report) {
    Bytes file = checkpoint->file;
    uint64_t checksum = 0;
    if (file.size < sizeof SIGNATURE || memcmp(file.data, SIGNATURE, sizeof SIGNATURE) != 0)
        return report_fail(report, "%s: this is not a Fluence checkpoint", checkpoint->path);
    if (file.size < sizeof checkpoint->header + sizeof checksum)
        return checkpoint_damaged(checkpoint, "it is cut short", report);
    memcpy(&checkpoint->header, file.data, sizeof checkpoint->header);
    if (checkpoint->header.version > CHECKPOINT_VERSION)
        return report_fail(report, "%s: the checkpoint has format version %u and needs a newer Fluence; this reads %d",
                           checkpoint->path, checkpoint->header.version, CHECKPOINT_VERSION);
    memcpy(&checksum, file.data + file.size - sizeof checksum, sizeof checksum);
    return checksum == XXH3_64bits(file.data, file.size - sizeof checksum) ||
           checkpoint_damaged(checkpoint, "its checksum is wrong", report);
}

static bool find_sections(Checkpoint *checkpoint) {
    size_t at = sizeof(CheckpointHeader), end = checkpoint->file.size - sizeof(uint64_t);
    if (end % ALIGNMENT || checkpoint->header.section_count > CHECKPOINT_MAX_SECTIONS)
        return false;
    for (uint32_t i = 0; i < checkpoint->header.section_count; i++) {
        SectionHeader *section = &checkpoint->sections[i];
        if (end - at < sizeof *section)
            return false;
        memcpy(section, checkpoint->file.data + at, sizeof *section);
        at += sizeof *section;
        if (section->size > end - at)
            return false;
        checkpoint->contents[i] = checkpoint->file.data + at;
        at += section->size + padding_after(section->size);
    }
    return at == end;
}

static bool is_within(uint32_t value, uint32_t most) {
    return value >= 1 && value <= most;
}

static bool is_consistent(const Checkpoint *checkpoint) {
    const CheckpointHeader *header = &checkpoint->header;
    Film film = checkpoint_film(checkpoint);
    return is_within(header->version, CHECKPOINT_VERSION) && is_within(header->width, FLUENCE_MAX_IMAGE_SIDE) &&
           is_within(header->height, FLUENCE_MAX_IMAGE_SIDE) && is_within(header->planes, PLANE_COUNT) &&
           isnormal(header->film_scale) && header->film_scale > 0 && header->first_sample < header->end_sample &&
           header->end_sample <= FLUENCE_MAX_SAMPLES &&
           checkpoint_section(checkpoint, "sums").size == film_sum_count(&film.layout) * sizeof(FilmSum) &&
           (!film.noise ||
            checkpoint_section(checkpoint, "noise").size == film_pixel_count(&film.layout) * sizeof(PixelNoise));
}

/* A camera ray is blocked, leaves the scene, meets the ground or does none of these. */
static bool has_sound_counts(const Film *film, uint32_t pixel, uint32_t samples) {
    const FilmSum *backdrop = film->sums + (size_t)3 * film_place(&film->layout, PLANE_BACKDROP, pixel);
    return backdrop[1] <= samples && backdrop[0] / FILM_BLOCKED + backdrop[0] % FILM_BLOCKED + backdrop[1] <= samples;
}

static bool is_up_to(float value, float most) {
    return value >= 0 && value <= most;
}

/* Sums only grow, so an earlier mean is at most what the present sums would give over the earlier count. */
static bool has_sound_noise(const Film *film, uint32_t pixel, uint32_t samples) {
    const PixelNoise *noise = &film->noise[pixel];
    double factor = film_factor(&film->layout, uint_max(noise->samples, 1));
    Vec3 most = vec3_scale(vec3_abs(film_means(film->sums + (size_t)3 * pixel, factor)), 2);
    return noise->samples <= samples && (noise->samples || !noise->retired) && is_up_to(noise->mean.x, most.x) &&
           is_up_to(noise->mean.y, most.y) && is_up_to(noise->mean.z, most.z) && is_up_to(noise->mean.w, 2) &&
           is_up_to(noise->spread, LARGEST_SPREAD);
}

/* The checksum shows only that the file is as it was written. Alpha and errors are divided out of these numbers. */
static bool has_sound_pixels(const Checkpoint *checkpoint) {
    Film film = checkpoint_film(checkpoint);
    uint32_t samples = checkpoint->header.end_sample - checkpoint->header.first_sample;
    bool has_counts = film.layout.planes > PLANE_BACKDROP;
    for (uint32_t i = 0; (has_counts || film.noise) && i < film_pixel_count(&film.layout); i++)
        if ((film.noise && !has_sound_noise(&film, i, samples)) ||
            (has_counts && !has_sound_counts(&film, i, film_pixel_samples(&film, i, samples))))
            return false;
    return true;
}

bool checkpoint_open(Checkpoint *checkpoint, const char *path, Report *report) {
    *checkpoint = (Checkpoint){.path = path};
    int error = file_map(path, &checkpoint->file);
    if (error)
        return report_fail(report, "%s: cannot read the checkpoint: %s", path,
                           error == EINVAL ? "it is not a regular file" : strerror(error));
    return read_header(checkpoint, report) &&
           ((find_sections(checkpoint) && is_consistent(checkpoint) && has_sound_pixels(checkpoint)) ||
            checkpoint_damaged(checkpoint, "it contradicts itself", report));
}

void checkpoint_close(Checkpoint *checkpoint) {
    file_unmap(&checkpoint->file);
}

Bytes checkpoint_section(const Checkpoint *checkpoint, const char *name) {
    for (uint32_t i = 0; i < checkpoint->header.section_count; i++)
        if (strncmp(checkpoint->sections[i].name, name, CHECKPOINT_NAME_SIZE) == 0)
            return (Bytes){checkpoint->contents[i], checkpoint->sections[i].size};
    return (Bytes){0};
}

Film checkpoint_film(const Checkpoint *checkpoint) {
    const CheckpointHeader *header = &checkpoint->header;
    PixelNoise *noise = (PixelNoise *)checkpoint_section(checkpoint, "noise").data;
    return (Film){{header->width, header->height, header->planes, noise != NULL, header->film_scale},
                  (FilmSum *)checkpoint_section(checkpoint, "sums").data,
                  noise};
}
