#include "film/denoise_oidn.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* The part of the library's interface that is used here. It is fixed for all of version 2, which the name asks for. */
#define LIBRARY_NAME "libOpenImageDenoise.so.2"

enum {
    DEVICE_BEST = 0,
    DEVICE_CPU = 1,
    FORMAT_FLOAT3 = 3
};

typedef struct OidnDevice OidnDevice;
typedef struct OidnBuffer OidnBuffer;
typedef struct OidnFilter OidnFilter;

struct Oidn {
    OidnDevice *device;

    OidnDevice *(*oidnNewDevice)(int type);
    void (*oidnSetDeviceInt)(OidnDevice *, const char *name, int value);
    void (*oidnSetDeviceBool)(OidnDevice *, const char *name, bool value);
    int (*oidnGetDeviceInt)(OidnDevice *, const char *name);
    int (*oidnGetDeviceError)(OidnDevice *, const char **message);
    void (*oidnCommitDevice)(OidnDevice *);
    void (*oidnReleaseDevice)(OidnDevice *);

    OidnBuffer *(*oidnNewBuffer)(OidnDevice *, size_t bytes);
    void (*oidnWriteBuffer)(OidnBuffer *, size_t offset, size_t bytes, const void *source);
    void (*oidnReadBuffer)(OidnBuffer *, size_t offset, size_t bytes, void *destination);
    void (*oidnReleaseBuffer)(OidnBuffer *);

    OidnFilter *(*oidnNewFilter)(OidnDevice *, const char *type);
    void (*oidnSetFilterImage)(OidnFilter *, const char *name, OidnBuffer *, int format, size_t width, size_t height,
                               size_t offset, size_t pixel_stride, size_t row_stride);
    void (*oidnSetFilterBool)(OidnFilter *, const char *name, bool value);
    void (*oidnSetFilterProgressMonitorFunction)(OidnFilter *, bool (*goes_on)(void *user, double share), void *user);
    void (*oidnCommitFilter)(OidnFilter *);
    void (*oidnExecuteFilter)(OidnFilter *);
    void (*oidnReleaseFilter)(OidnFilter *);
};

static bool find_function(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, (const void *)&address, sizeof address);
    return address != NULL;
}

#define FIND(name) find_function(library, #name, (void *)&oidn->name)

/* The library is never unloaded: its worker threads outlive its devices. */
static bool load_library(Oidn *oidn) {
    const char *chosen = getenv("FLUENCE_OIDN");
    void *library = dlopen(chosen && *chosen ? chosen : LIBRARY_NAME, RTLD_NOW | RTLD_LOCAL);
    return library && FIND(oidnNewDevice) && FIND(oidnSetDeviceInt) && FIND(oidnSetDeviceBool) &&
           FIND(oidnGetDeviceInt) && FIND(oidnGetDeviceError) && FIND(oidnCommitDevice) && FIND(oidnReleaseDevice) &&
           FIND(oidnNewBuffer) && FIND(oidnWriteBuffer) && FIND(oidnReadBuffer) && FIND(oidnReleaseBuffer) &&
           FIND(oidnNewFilter) && FIND(oidnSetFilterImage) && FIND(oidnSetFilterBool) && FIND(oidnCommitFilter) &&
           FIND(oidnSetFilterProgressMonitorFunction) && FIND(oidnExecuteFilter) && FIND(oidnReleaseFilter);
}

/* The first since the last call, or NULL. */
static const char *take_error(const Oidn *oidn) {
    const char *message = NULL;
    if (!oidn->oidnGetDeviceError(oidn->device, &message))
        return NULL;
    return message ? message : "no cause was given";
}

static bool is_on_cpu(const Oidn *oidn) {
    return oidn->oidnGetDeviceInt(oidn->device, "type") == DEVICE_CPU;
}

static const char *start_device(Oidn *oidn, uint32_t threads) {
    oidn->device = oidn->oidnNewDevice(DEVICE_BEST);
    if (oidn->device && is_on_cpu(oidn)) {
        oidn->oidnSetDeviceInt(oidn->device, "numThreads", (int)threads);
        oidn->oidnSetDeviceBool(oidn->device, "setAffinity", false); /* Other renders may share the machine. */
    }
    if (oidn->device)
        oidn->oidnCommitDevice(oidn->device);
    return take_error(oidn);
}

Oidn *oidn_open(uint32_t threads, char problem[DEVICE_PROBLEM_SIZE]) {
    Oidn *oidn = calloc(1, sizeof *oidn);
    const char *cause = !oidn ? "out of memory" : load_library(oidn) ? start_device(oidn, threads) : dlerror();
    if (!cause)
        return oidn;
    snprintf(problem, DEVICE_PROBLEM_SIZE, "%s", cause);
    oidn_close(oidn);
    return NULL;
}

void oidn_describe(const Oidn *oidn, char *text, size_t size) {
    snprintf(text, size, "Intel Open Image Denoise 2.%d on %s", oidn->oidnGetDeviceInt(oidn->device, "versionMinor"),
             is_on_cpu(oidn) ? "the CPU" : "a GPU");
}

static bool goes_on(void *schedule, double share) {
    (void)share;
    return !schedule_is_cancelled(schedule);
}

/* Through a buffer of the library's, since its device may be a GPU. */
bool oidn_run(Oidn *oidn, const NoisyPicture *picture, Report *report) {
    const char *const names[] = {"color", "albedo", "normal"};
    const float *const images[] = {picture->color, picture->albedo, picture->normal};
    size_t width = picture->width, height = picture->height, bytes = width * height * 3 * sizeof(float);
    OidnBuffer *buffer = oidn->oidnNewBuffer(oidn->device, 3 * bytes);
    OidnFilter *filter = buffer ? oidn->oidnNewFilter(oidn->device, "RT") : NULL;
    if (filter) {
        for (size_t i = 0; i < 3; i++) {
            oidn->oidnWriteBuffer(buffer, i * bytes, bytes, images[i]);
            oidn->oidnSetFilterImage(filter, names[i], buffer, FORMAT_FLOAT3, width, height, i * bytes, 0, 0);
        }
        oidn->oidnSetFilterImage(filter, "output", buffer, FORMAT_FLOAT3, width, height, 0, 0, 0);
        oidn->oidnSetFilterBool(filter, "hdr", true);
        oidn->oidnSetFilterProgressMonitorFunction(filter, goes_on, (void *)&picture->schedule);
        oidn->oidnCommitFilter(filter);
        oidn->oidnExecuteFilter(filter);
        oidn->oidnReadBuffer(buffer, 0, bytes, picture->color);
        oidn->oidnReleaseFilter(filter);
    }
    if (buffer)
        oidn->oidnReleaseBuffer(buffer);
    const char *error = take_error(oidn);
    if (error && schedule_is_cancelled(&picture->schedule))
        return fail_as_cancelled(report);
    return !error || report_fail(report, "Open Image Denoise failed: %s", error);
}

void oidn_close(Oidn *oidn) {
    if (oidn && oidn->device)
        oidn->oidnReleaseDevice(oidn->device);
    free(oidn);
}
