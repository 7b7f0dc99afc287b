#include "base/threads.h"

#include <fluence/fluence.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct Loop {
    RangeTask *task;
    void *context;
    size_t count, grain;
    atomic_size_t next;
    atomic_uint workers;
    atomic_bool failed;
} Loop;

uint32_t thread_count(uint32_t requested) {
    if (requested)
        return requested < FLUENCE_MAX_THREADS ? requested : FLUENCE_MAX_THREADS;
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

static void *work(void *context) {
    Loop *loop = context;
    uint32_t worker = atomic_fetch_add(&loop->workers, 1);
    while (!atomic_load(&loop->failed)) {
        size_t begin = atomic_fetch_add(&loop->next, loop->grain);
        if (begin >= loop->count)
            break;
        size_t end = loop->count - begin > loop->grain ? begin + loop->grain : loop->count;
        if (!loop->task(loop->context, begin, end, worker))
            atomic_store(&loop->failed, true);
    }
    return NULL;
}

bool parallel_for(uint32_t threads, size_t count, size_t grain, RangeTask *task, void *context) {
    Loop loop = {.task = task, .context = context, .count = count, .grain = grain};
    size_t ranges = (count + grain - 1) / grain;
    size_t wanted = thread_count(threads);
    pthread_t others[FLUENCE_MAX_THREADS];
    size_t started = 0;
    while (started + 1 < wanted && started + 1 < ranges && pthread_create(&others[started], NULL, work, &loop) == 0)
        started++;
    work(&loop);
    for (size_t i = 0; i < started; i++)
        pthread_join(others[i], NULL);
    return !atomic_load(&loop.failed);
}

void background_start(BackgroundJob *job, void *(*run)(void *), void *context) {
    job->running = pthread_create(&job->thread, NULL, run, context) == 0;
    if (!job->running)
        run(context);
}

void background_wait(BackgroundJob *job) {
    if (job->running)
        pthread_join(job->thread, NULL);
    job->running = false;
}
