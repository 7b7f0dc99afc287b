/* After a crash, an overrun or a failure on the device, each model that was in hand is a suspect. Suspects are tried
 * one at a time, each in a new worker, and only a failure there is held against a model. */
#include "batch/supervisor.h"

#include "batch/process.h"
#include "clock.h"
#include "progress.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 10,
    STALL_SECONDS = 600,
    FEW_LANES = 2,
    BUSY_GPU_LANES = 3,
    IDLE_GPU_LANES = 12,
    CAUSE_SIZE = 256
};

/* Camera rays of a model below which loading it takes longer than a GPU takes to trace it. */
static const double SMALL_MODEL_RAYS = 5e8;
/* A longer gap between ticks is time that the job spent suspended, and is not held against a model. */
static const double LONGEST_TICK = 1;

typedef enum SlotState {
    SLOT_FREE,
    SLOT_RUNNING,
    SLOT_SUSPECT
} SlotState;

/* What one of the worker's lanes is doing. */
typedef struct Slot {
    SlotState state;
    Attempt attempt;
    double seconds, seconds_stalled;
    bool had_company;
    char *details; /* Those of its replies so far, or NULL. */
} Slot;

typedef struct Supervisor {
    Batch *batch;
    Dealer *dealer;
    Process worker;
    bool is_trial;  /* The worker has one suspect, and all the memory. */
    bool is_on_gpu; /* As a reply has said. The supervisor itself never starts a device. */
    bool is_dealt_out;
    double last_tick;
    Slot slots[MAX_LANES];
    Reply reply;
} Supervisor;

static Slot *find_slot(Supervisor *supervisor, SlotState state) {
    for (Slot *slot = supervisor->slots; slot < supervisor->slots + MAX_LANES; slot++)
        if (slot->state == state)
            return slot;
    return NULL;
}

static uint32_t core_count(const Options *options) {
    cpu_set_t cores;
    if (options->renderer.threads)
        return options->renderer.threads;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : IDLE_GPU_LANES;
}

/* A budget is shared out among the lanes before the device is known, so it fixes their number. */
static uint32_t lane_count(const Supervisor *supervisor) {
    const Batch *batch = supervisor->batch;
    if (batch->options->batch.lanes)
        return batch->options->batch.lanes;
    if (!(supervisor->is_on_gpu || batch->renderer.device == FLUENCE_DEVICE_CUDA) || batch->renderer.max_memory)
        return FEW_LANES;
    const fluence_frame_options *frame = &batch->viewpoints.frame;
    double rays =
        (double)batch->viewpoints.count * frame->width * frame->height * (frame->samples ? frame->samples : 256);
    if (rays == 0 || rays > SMALL_MODEL_RAYS)
        return BUSY_GPU_LANES;
    return (uint32_t)fmin(fmax(core_count(batch->options), FEW_LANES), IDLE_GPU_LANES);
}

/* ---- Handing out ---- */

static bool dispatch(Supervisor *supervisor, Slot *slot) {
    const Batch *batch = supervisor->batch;
    if (!supervisor->worker.id && !process_start(&supervisor->worker, batch->options->words))
        return false;
    Task task = {.lane = (uint32_t)(slot - supervisor->slots), .renderer = batch->renderer};
    /* Having begun on a GPU, a batch must not fall back to the CPU unnoticed. */
    if (supervisor->is_on_gpu)
        task.renderer.device = FLUENCE_DEVICE_CUDA;
    if (task.renderer.max_memory && !supervisor->is_trial)
        task.renderer.max_memory = task.renderer.max_memory / lane_count(supervisor) + 1;
    batch_begin_attempt(batch, &slot->attempt, task.input, task.folder);
    process_send(&supervisor->worker, &task);

    Slot *other = find_slot(supervisor, SLOT_RUNNING);
    free(slot->details);
    *slot = (Slot){SLOT_RUNNING, slot->attempt, .had_company = other != NULL};
    if (other)
        other->had_company = true;
    return true;
}

/* NULL if no model is to be dealt now. */
static Slot *find_room(Supervisor *supervisor) {
    Slot *slot = find_slot(supervisor, SLOT_FREE);
    bool is_dealing = !supervisor->is_dealt_out && !supervisor->is_trial && !find_slot(supervisor, SLOT_SUSPECT);
    return is_dealing && slot && slot < supervisor->slots + lane_count(supervisor) ? slot : NULL;
}

static bool fill_lanes(Supervisor *supervisor) {
    Slot *suspect = find_slot(supervisor, SLOT_SUSPECT);
    if (suspect || supervisor->is_trial) {
        if (find_slot(supervisor, SLOT_RUNNING))
            return true;
        process_end(&supervisor->worker);
        supervisor->is_trial = suspect != NULL;
        if (suspect)
            return dispatch(supervisor, suspect);
    }
    /* One at a time, so that a long run of finished models does not leave the running ones unwatched. */
    Slot *slot = find_room(supervisor);
    if (!slot)
        return true;
    size_t index = 0;
    supervisor->is_dealt_out = !supervisor->dealer->next(supervisor->dealer, &index);
    return supervisor->is_dealt_out || (batch_take_model(supervisor->batch, index, &slot->attempt) &&
                                        (!slot->attempt.model || dispatch(supervisor, slot)));
}

/* ---- Taking back ---- */

static bool add_details(Slot *slot, const char *more) {
    char *all = NULL;
    if (asprintf(&all, "%s%s", slot->details ? slot->details : "", more) < 0)
        return fail("out of memory");
    free(slot->details);
    slot->details = all;
    return true;
}

static bool take_reply(Supervisor *supervisor) {
    const Reply *reply = &supervisor->reply;
    Slot *slot = &supervisor->slots[reply->lane];
    supervisor->is_on_gpu |= reply->is_on_gpu;
    slot->seconds_stalled = 0;
    if (!add_details(slot, reply->details))
        return false;
    if (reply->event == EVENT_PROGRESS || slot->state != SLOT_RUNNING)
        return true;
    bool may_be_innocent = reply->event == EVENT_BLOCKED ||
                           (reply->event == EVENT_FAILED_ON_DEVICE && reply->is_on_gpu) ||
                           (reply->event != EVENT_DONE && slot->had_company && strstr(slot->details, "out of memory"));
    if (may_be_innocent && !supervisor->is_trial) {
        slot->state = SLOT_SUSPECT;
        return true;
    }
    json_t *details = json_loads(slot->details, 0, NULL);
    bool ok = reply->event == EVENT_BLOCKED
                  ? fail("%s", json_string_value(json_object_get(details, "error")))
                  : batch_conclude(supervisor->batch, &slot->attempt, reply->event == EVENT_DONE ? &reply->files : NULL,
                                   details);
    slot->state = reply->event == EVENT_BLOCKED ? SLOT_SUSPECT : SLOT_FREE;
    json_decref(details);
    return ok;
}

/* The worker has ended. `is_certain` if a trial could add nothing for the model that it had. */
static bool blame(Supervisor *supervisor, bool is_certain, const char *cause) {
    for (Slot *slot; (slot = find_slot(supervisor, SLOT_RUNNING));) {
        slot->state = is_certain ? SLOT_FREE : SLOT_SUSPECT;
        if (is_certain)
            return batch_convict(supervisor->batch, &slot->attempt, slot->seconds, cause);
    }
    return true;
}

static bool take_death(Supervisor *supervisor) {
    int status = process_end(&supervisor->worker);
    char cause[CAUSE_SIZE];
    if (!WIFSIGNALED(status))
        snprintf(cause, sizeof cause, "the worker exited with status %d", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGKILL)
        snprintf(cause, sizeof cause, "the worker was killed, as happens when memory runs out");
    else
        snprintf(cause, sizeof cause, "the worker crashed: %s", strsignal(WTERMSIG(status)));
    return progress_stop_requested() || blame(supervisor, supervisor->is_trial, cause);
}

/* ---- Limits ---- */

static bool watch_time(Supervisor *supervisor, double elapsed) {
    double timeout = supervisor->batch->options->batch.timeout;
    const Slot *late = NULL;
    for (Slot *slot = supervisor->slots; slot < supervisor->slots + MAX_LANES; slot++) {
        slot->seconds += elapsed;
        slot->seconds_stalled += elapsed;
        if (slot->state == SLOT_RUNNING &&
            (timeout > 0 ? slot->seconds > timeout : slot->seconds_stalled > STALL_SECONDS))
            late = slot;
    }
    if (!late)
        return true;
    char cause[CAUSE_SIZE];
    snprintf(cause, sizeof cause, "it passed the time limit of %g s%s; --timeout sets that",
             timeout > 0 ? timeout : STALL_SECONDS, timeout > 0 ? "" : " without progress");
    process_end(&supervisor->worker);
    return blame(supervisor, !late->had_company, cause);
}

static bool watch_memory(Supervisor *supervisor) {
    uint64_t limit = supervisor->batch->options->batch.max_host_memory;
    if (!limit)
        limit = (uint64_t)sysconf(_SC_PHYS_PAGES) / 4 * 3 * (uint64_t)sysconf(_SC_PAGESIZE);
    if (!supervisor->worker.id || process_memory(&supervisor->worker) <= limit)
        return true;
    char cause[CAUSE_SIZE];
    snprintf(cause, sizeof cause, "it needs more than the %.0f MiB of memory that --max-host-memory allows",
             ldexp((double)limit, -20));
    process_end(&supervisor->worker);
    return blame(supervisor, supervisor->is_trial, cause);
}

static bool tick(Supervisor *supervisor) {
    double now = monotonic_seconds(), elapsed = now - supervisor->last_tick;
    if (elapsed < 1e-3 * TICK_MILLISECONDS)
        return true;
    supervisor->last_tick = now;
    return watch_time(supervisor, fmin(elapsed, LONGEST_TICK)) && watch_memory(supervisor);
}

static bool step(Supervisor *supervisor) {
    if (supervisor->dealer->tend)
        supervisor->dealer->tend(supervisor->dealer);
    if (!tick(supervisor) || !fill_lanes(supervisor))
        return false;
    if (!find_slot(supervisor, SLOT_RUNNING))
        return true;
    Arrival arrival =
        process_wait(&supervisor->worker, find_room(supervisor) ? 0 : TICK_MILLISECONDS, &supervisor->reply);
    return arrival == ARRIVAL_NONE || (arrival == ARRIVAL_REPLY ? take_reply(supervisor) : take_death(supervisor));
}

bool supervise(Batch *batch, Dealer *dealer) {
    Supervisor *supervisor = calloc(1, sizeof *supervisor);
    if (!supervisor)
        return fail("out of memory");
    supervisor->batch = batch;
    supervisor->dealer = dealer;
    supervisor->last_tick = monotonic_seconds();
    bool ok = true;
    while (ok && !progress_stop_requested() &&
           (!supervisor->is_dealt_out || find_slot(supervisor, SLOT_RUNNING) || find_slot(supervisor, SLOT_SUSPECT)))
        ok = step(supervisor);
    process_end(&supervisor->worker);
    for (const Slot *slot = supervisor->slots; slot < supervisor->slots + MAX_LANES; slot++) {
        if (slot->state != SLOT_FREE)
            batch_abandon(batch, &slot->attempt);
        free(slot->details);
    }
    free(supervisor);
    return ok;
}
