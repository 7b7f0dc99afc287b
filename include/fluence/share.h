/* One frame shared by samples among several renderers, in any number of processes. */
#ifndef FLUENCE_SHARE_H
#define FLUENCE_SHARE_H

#include <fluence/render.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What one share has traced. */
typedef struct fluence_sums {
    uint64_t frame; /* A hash of the scene and the settings. Shares that differ in it must not be added. */
    uint64_t samples, rays;
    uint64_t *values;
    size_t count;
} fluence_sums;

/* Called once in each share. In share 0 it must leave the totals of all: plain sums of the samples and the rays, and
 * the values as fluence_add_sums adds them. False fails the frame. */
typedef bool fluence_combine_callback(void *user, fluence_sums *sums);

typedef struct fluence_share {
    uint32_t index, count;
    fluence_combine_callback *combine;
    void *user;
} fluence_share;

/* Traces this share of the frame's samples. Share 0 then has the last frame, with the bytes that fluence_render gives;
 * the others have none. A noise limit, the error layer and checkpoints are refused. */
bool fluence_render_share(fluence_renderer *renderer, const fluence_frame_options *options, const fluence_share *share,
                          fluence_report *report);
/* Integers that saturate, so neither order nor grouping changes the picture. */
void fluence_add_sums(uint64_t *total, const uint64_t *part, size_t count);

#ifdef __cplusplus
}
#endif

#endif
