#include "faults/scarcity.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A sanitizer allocates while it starts, before code that it has instrumented can run. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are the linker's and libc's names. */

/* A sanitizer's allocator where there is one, and otherwise the C library's. */
#define DECLARE_NEXT(Result, name, ...)                                                                                \
    Result __libc_##name(__VA_ARGS__);                                                                                 \
    __attribute__((weak)) Result __interceptor_##name(__VA_ARGS__)
#define NEXT(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

DECLARE_NEXT(void *, malloc, size_t);
DECLARE_NEXT(void *, calloc, size_t, size_t);
DECLARE_NEXT(void *, realloc, void *, size_t);
DECLARE_NEXT(void *, memalign, size_t, size_t);
DECLARE_NEXT(void, free, void *);

static Scarcity plan;
static atomic_bool is_on;
static atomic_int_fast64_t requests, failures, excuses, held;

static bool is_on_stack(const char *name) {
    void *frames[64];
    Dl_info place;
    for (int i = name ? backtrace(frames, sizeof frames / sizeof *frames) : 0; i-- > 0;)
        if (dladdr(frames[i], &place) &&
            (strstr(place.dli_fname, name) || (place.dli_sname && strstr(place.dli_sname, name))))
            return true;
    return false;
}

/* Jansson's parser keeps a token in a buffer that doubles from 16 bytes, and ignores a failure to grow it. */
static bool may_be_for_a_token(size_t size) {
    return size > 16 && size <= 256 && !(size & (size - 1)) && is_on_stack("json_loadb");
}

static bool is_for_a_sanitizers_new_thread(void) {
    return __interceptor_malloc && is_on_stack("pthread_getattr_np");
}

EARLY static bool is_refused(size_t size) {
    if (!is_on)
        return false;
    int64_t index = requests++;
    if (index < plan.first || (index > plan.first && !(plan.lasting && failures)) || is_on_stack(plan.spared) ||
        may_be_for_a_token(size) || is_for_a_sanitizers_new_thread())
        return false;
    failures++;
    excuses += is_on_stack(plan.leaky);
    errno = ENOMEM;
    return true;
}

EARLY static void *counted(void *block) {
    held += block != NULL;
    return block;
}

void scarcity_begin(Scarcity scarcity) {
    is_on_stack(""); /* The first backtrace loads a library. */
    plan = scarcity;
    requests = failures = excuses = held = 0;
    is_on = true;
}

ScarcityCounts scarcity_end(void) {
    is_on = false;
    return (ScarcityCounts){requests, failures, held, excuses > 0};
}

EARLY void *malloc(size_t size) {
    return is_refused(size) ? NULL : counted(NEXT(malloc)(size));
}

EARLY void *calloc(size_t nmemb, size_t size) {
    return is_refused(size) ? NULL : counted(NEXT(calloc)(nmemb, size));
}

EARLY void *realloc(void *ptr, size_t size) {
    if (!ptr)
        return malloc(size);
    return is_refused(size) ? NULL : NEXT(realloc)(ptr, size);
}

EARLY void *memalign(size_t alignment, size_t size) {
    return is_refused(size) ? NULL : counted(NEXT(memalign)(alignment, size));
}

EARLY void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

EARLY int posix_memalign(void **memptr, size_t alignment, size_t size) {
    *memptr = memalign(alignment, size);
    return *memptr ? 0 : ENOMEM;
}

EARLY void free(void *ptr) {
    held -= ptr != NULL;
    NEXT(free)(ptr);
}

/* Leaks are counted here. LeakSanitizer would add those that are excused, and the loader's blocks. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}

/* The linker's --wrap sends Fluence's own calls to these. */
__typeof__(mmap) __real_mmap, __wrap_mmap;
__typeof__(munmap) __real_munmap, __wrap_munmap;
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    void *mapping = is_refused(size) ? MAP_FAILED : __real_mmap(address, size, protection, flags, descriptor, offset);
    held += mapping != MAP_FAILED;
    return mapping;
}

int __wrap_munmap(void *address, size_t size) {
    held--;
    return __real_munmap(address, size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *context) {
    return is_refused(0) ? EAGAIN : __real_pthread_create(thread, attributes, run, context);
}

/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */
