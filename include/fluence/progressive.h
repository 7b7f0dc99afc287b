/* A frame that is shown while it refines. Its bytes are those of fluence_render with as many samples. */
#ifndef FLUENCE_PROGRESSIVE_H
#define FLUENCE_PROGRESSIVE_H

#include <fluence/output.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Clears the film. A frame that needs no more memory than the last allocates none on the device. Its limits, progress
 * callback, checkpoint and `denoise` are not used, and of its layers only FLUENCE_LAYER_ERROR counts. */
bool fluence_begin_frame(fluence_renderer *renderer, const fluence_frame_options *options, fluence_report *report);
/* Adds this many to each pixel. After a failure, the frame must be begun again. */
bool fluence_add_samples(fluence_renderer *renderer, uint32_t count, fluence_report *report);
/* Makes the samples so far the renderer's last frame, with a set of fluence_layer. More can be added afterwards. */
bool fluence_finish_frame(fluence_renderer *renderer, uint32_t layers, bool denoise, fluence_report *report);

/* Fills `levels` with the RGBA bytes that a PNG would hold, top row first: those of the finished frame if no sample
 * has been added since, and otherwise those of the film, which the device develops. */
bool fluence_show_frame(fluence_renderer *renderer, const fluence_output_options *options, uint8_t *levels,
                        fluence_report *report);
/* Gives the same bytes from a copy of a finished frame's pixels and alpha, with settled options. It needs no renderer,
 * so one thread can change a picture's exposure while another adds samples. */
bool fluence_show_pixels(const float *pixels, const float *alpha, uint32_t width, uint32_t height,
                         const fluence_output_options *options, uint8_t *levels, fluence_report *report);
/* Whether the calling thread's OpenGL context is on the renderer's GPU. */
bool fluence_renderer_shares_gl(fluence_renderer *renderer);
/* If so, this shows the frame in the start of a buffer object of that context, whose other bytes are lost. The film
 * never leaves the card. */
bool fluence_show_frame_gl(fluence_renderer *renderer, const fluence_output_options *options, uint32_t buffer,
                           fluence_report *report);
/* Fills in the defaults that showing or writing the frame would use. Keep a metered exposure, or each frame that is
 * begun meters again. */
bool fluence_settle_output(fluence_renderer *renderer, fluence_output_options *options, fluence_report *report);

#ifdef __cplusplus
}
#endif

#endif
