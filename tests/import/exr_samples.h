/* OpenEXR files for the tests to read. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* A 4x2 display window whose data window is the two pixels from (left, 1). `channels` ends with NULL, and `values`
 * holds two for each. */
void exr_sample_write(const char *path, const char *const *channels, const float *values, int left);

/* 4x2 of one colour, stored as half-float luminance and subsampled chroma. */
void exr_sample_write_chroma(const char *path, float red, float green, float blue);

#ifdef __cplusplus
}
#endif
