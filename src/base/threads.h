/* Work spread over cores, and work done in the background. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `requested`, or for 0 the number of cores that this process may use. */
uint32_t thread_count(uint32_t requested);

/* Does items [begin, end). `worker` is below the thread count, for scratch space. False stops the loop. */
typedef bool RangeTask(void *context, size_t begin, size_t end, uint32_t worker);

/* Hands out [0, count) in order, `grain` items at a time, to the caller and up to `threads` - 1 others. False if a
 * task was. */
bool parallel_for(uint32_t threads, size_t count, size_t grain, RangeTask *task, void *context);

/* Zero is a job that is not running. */
typedef struct BackgroundJob {
    pthread_t thread;
    bool running;
} BackgroundJob;

/* Where no thread can be had, the job is done before this returns. */
void background_start(BackgroundJob *job, void *(*run)(void *), void *context);
void background_wait(BackgroundJob *job);
