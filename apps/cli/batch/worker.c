#include "batch/worker.h"

#include "batch/viewpoints.h"
#include "clock.h"
#include "json.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static const double PROGRESS_INTERVAL = 1;

/* Each has a renderer of its own, so one model's loading and encoding overlap another's tracing. */
typedef struct Lane {
    const Viewpoints *viewpoints;
    Task task;
    sem_t has_task;
    sem_t is_idle; /* The supervisor waits for a reply too, but another process orders no memory here. */
    fluence_renderer *renderer;
    uint32_t samples_reported;
    double reported_at;
    Reply reply;
    size_t details_length;
} Lane;

/* One model on its way through a lane. */
typedef struct Job {
    Lane *lane;
    fluence_report *report;
    fluence_scene *scene;
    FileSet files;
    fluence_view *views;
    fluence_camera_info *cameras;
    const char **names; /* The ends of the views' paths. */
    double started, loaded, prepared, finished;
} Job;

static void send_reply(Lane *lane, Event event) {
    Reply *reply = &lane->reply;
    const char *device = lane->renderer ? fluence_renderer_stats(lane->renderer).device : NULL;
    reply->lane = lane->task.lane;
    reply->event = event;
    reply->is_on_gpu = device && strcmp(device, "cpu") != 0;
    reply->details[lane->details_length] = '\0';
    if (send(STDIN_FILENO, reply, offsetof(Reply, details) + lane->details_length + 1, 0) < 0)
        _Exit(EXIT_FAILURE);
    lane->details_length = 0;
}

static int add_details(const char *text, size_t size, void *context) {
    Lane *lane = context;
    for (size_t i = 0; i < size; i++) {
        if (lane->details_length == DETAILS_SIZE - 1)
            send_reply(lane, EVENT_PROGRESS);
        lane->reply.details[lane->details_length++] = text[i];
    }
    return 0;
}

static bool on_progress(void *user, const fluence_progress *progress) {
    Lane *lane = user;
    double now = monotonic_seconds();
    if (progress->samples_done != lane->samples_reported && now - lane->reported_at > PROGRESS_INTERVAL) {
        lane->samples_reported = progress->samples_done;
        lane->reported_at = now;
        send_reply(lane, EVENT_PROGRESS);
    }
    return true;
}

static bool place_views(Job *job) {
    const Viewpoints *viewpoints = job->lane->viewpoints;
    const char *folder = job->lane->task.folder;
    job->views = calloc(viewpoints->count, sizeof *job->views);
    job->cameras = calloc(viewpoints->count, sizeof *job->cameras);
    job->names = calloc(viewpoints->count, sizeof *job->names);
    if (!job->views || !job->cameras || !job->names)
        return false;
    job->files = (FileSet){viewpoints->count, viewpoints->frame.layers, .has_cameras = true};
    snprintf(job->files.format, sizeof job->files.format, "%s", viewpoints->options->batch.format);
    fluence_scene_info scene = fluence_scene_describe(job->scene);
    for (uint32_t i = 0; i < viewpoints->count; i++) {
        Path name, path;
        folder_name_image(&job->files, i, name);
        path_format(path, "%s/%s", folder, name);
        job->views[i] = (fluence_view){viewpoints_camera(viewpoints, i, &scene), .image = strdup(path)};
        if (!job->views[i].image)
            return false;
        job->names[i] = file_name(job->views[i].image);
    }
    return true;
}

/* The format cannot hold a model's own orthographic camera, and its picture is worth having all the same. */
static bool write_cameras(Job *job) {
    for (uint32_t i = 0; i < job->files.views; i++)
        job->cameras[i] = job->views[i].traced;
    job->files.has_cameras = job->cameras[0].intrinsics.fx > 0;
    Path path;
    path_format(path, "%s/" CAMERAS_NAME, job->lane->task.folder);
    return !job->files.has_cameras ||
           fluence_write_cameras(path, job->cameras, job->names, job->files.views, job->report);
}

/* The first lane to get here decodes it for all. */
static bool share_sky(fluence_scene_options *options, fluence_report *report) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static fluence_sky *sky;
    if (options->environment.kind != FLUENCE_ENVIRONMENT_FILE)
        return true;
    pthread_mutex_lock(&lock);
    if (!sky)
        sky = fluence_sky_load(options->environment.file, options->threads, report);
    options->environment.sky = sky;
    pthread_mutex_unlock(&lock);
    return options->environment.sky != NULL;
}

static Event run_job(Job *job) {
    Lane *lane = job->lane;
    const Options *options = lane->viewpoints->options;
    fluence_frame_options frame = lane->viewpoints->frame;
    frame.on_progress = on_progress;
    frame.user = lane;

    /* First, so that the GPU starts while the scene loads. */
    if (!lane->renderer && !(lane->renderer = fluence_renderer_create(&lane->task.renderer, job->report)))
        return EVENT_BLOCKED;
    fluence_scene_options loading = options->scene;
    if (!share_sky(&loading, job->report))
        return EVENT_BLOCKED;
    job->scene = fluence_scene_load(lane->task.input, &loading, job->report);
    job->loaded = job->prepared = monotonic_seconds();
    if (!job->scene || !place_views(job) || !fluence_check_image(job->scene, &frame, job->views[0].image, job->report))
        return EVENT_FAILED;
    bool ok = fluence_renderer_set_scene(lane->renderer, job->scene, job->report);
    job->prepared = monotonic_seconds();
    if (!ok)
        return fluence_renderer_stats(lane->renderer).device ? EVENT_FAILED_ON_DEVICE : EVENT_BLOCKED;
    if (!fluence_render_views(lane->renderer, &frame, &options->output, job->views, job->files.views, job->report))
        return EVENT_FAILED_ON_DEVICE;
    return write_cameras(job) ? EVENT_DONE : EVENT_FAILED;
}

/* A report has only the text of a system's error. */
static bool has_no_room(const Job *job) {
    static const int CAUSES[] = {ENOSPC, EDQUOT, EFBIG, EROFS};
    const char *error = fluence_report_error(job->report), *folder = job->lane->task.folder;
    bool is_about_output = error && strncmp(error, folder, strlen(folder)) == 0;
    for (size_t i = 0; is_about_output && i < sizeof CAUSES / sizeof *CAUSES; i++)
        if (strstr(error, strerror(CAUSES[i])))
            return true;
    return false;
}

/* ---- What the record says of it ---- */

typedef struct Reading {
    const Job *job;
    json_t *paths;
} Reading;

/* The sky is among the settings. */
static void add_input(void *user, const char *path) {
    const Reading *reading = user;
    const Lane *lane = reading->job->lane;
    const char *sky = lane->viewpoints->options->scene.environment.file;
    char full[PATH_MAX];
    if (strcmp(path, lane->task.input) != 0 && !(sky && strcmp(path, sky) == 0))
        json_array_append_new(reading->paths, json_from_text(realpath(path, full) ? full : path));
}

static json_t *describe_success(const Job *job) {
    fluence_stats stats = fluence_renderer_stats(job->lane->renderer);
    fluence_scene_info scene = fluence_scene_describe(job->scene);
    Reading reading = {job, json_array()};
    fluence_scene_list_inputs(job->scene, add_input, &reading);
    return json_pack("{ss so ss si si si sI sf s[fff] so}", "device", stats.device, "device_name",
                     json_from_text(stats.device_name), "tracer", fluence_tracer_name(stats.tracer), "width",
                     (int)job->cameras[0].width, "height", (int)job->cameras[0].height, "spp", (int)stats.samples,
                     "triangles", (json_int_t)scene.triangles, "scale", scene.scale, "offset", scene.offset[0],
                     scene.offset[1], scene.offset[2], "also_read", reading.paths);
}

/* The draft's name would mean nothing to a reader. */
static void drop_folder(json_t *text, const char *folder) {
    const char *line = json_string_value(text);
    size_t length = strlen(folder);
    if (line && strncmp(line, folder, length) == 0 && line[length] == '/')
        json_string_set(text, line + length + 1);
}

static json_t *describe(const Job *job, Event event) {
    const char *error = fluence_report_error(job->report);
    json_t *details = event == EVENT_DONE ? describe_success(job)
                                          : json_pack("{so}", "error", json_from_text(error ? error : "out of memory"));
    json_t *warnings = json_from_messages(job->report, FLUENCE_WARNING);
    if (event != EVENT_BLOCKED)
        drop_folder(json_object_get(details, "error"), job->lane->task.folder);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        drop_folder(json_object_get(json_array_get(warnings, i), "message"), job->lane->task.folder);
    json_object_set_new(details, "warnings", warnings);
    json_object_set_new(details, "notes", json_from_messages(job->report, FLUENCE_NOTE));
    json_object_set_new(details, "seconds",
                        json_pack("{sf sf sf sf}", "load", to_milliseconds(job->loaded - job->started), "prepare",
                                  to_milliseconds(job->prepared - job->loaded), "render",
                                  to_milliseconds(job->finished - job->prepared), "total",
                                  to_milliseconds(job->finished - job->started)));
    return details;
}

/* ---- Lanes ---- */

static void release_job(const Job *job) {
    for (uint32_t i = 0; i < job->files.views; i++)
        free((char *)job->views[i].image);
    free(job->views);
    free(job->cameras);
    free(job->names);
    fluence_scene_destroy(job->scene);
    fluence_report_destroy(job->report);
}

static void do_task(Lane *lane) {
    Job job = {lane, fluence_report_create(lane->viewpoints->options->strict), .started = monotonic_seconds()};
    if (!job.report)
        _Exit(EXIT_FAILURE);
    Event event = run_job(&job);
    if (has_no_room(&job))
        event = EVENT_BLOCKED;
    job.finished = monotonic_seconds();
    json_t *details = describe(&job, event);
    lane->reply.files = job.files;
    release_job(&job);
    json_dump_callback(details, add_details, lane, JSON_COMPACT);
    send_reply(lane, event);
    json_decref(details);
}

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

/* A thread for each model would not do: Embree keeps a little memory for every thread that ever built with it. */
static void *run_lane(void *context) {
    Lane *lane = context;
    while (true) {
        await(&lane->has_task);
        do_task(lane);
        sem_post(&lane->is_idle);
    }
    return NULL;
}

static bool start_lane(Lane *lane, const Viewpoints *viewpoints) {
    lane->viewpoints = viewpoints;
    sem_init(&lane->has_task, false, 0);
    sem_init(&lane->is_idle, false, 1);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run_lane, lane);
    return !error || fail("cannot start a lane: %s", strerror(error));
}

/* A signal to the whole group is the supervisor's to act on. When memory runs out, the kernel is to pick this. */
static void become_worker(void) {
    prctl(PR_SET_NAME, WORKER_NAME);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
}

bool run_worker(const Options *options, Messages *messages) {
    static Lane lanes[MAX_LANES];
    static Viewpoints viewpoints;
    become_worker();
    messages->errors_only = true;
    if (!viewpoints_prepare(&viewpoints, options, messages))
        return false;
    Task task;
    while (recv(STDIN_FILENO, &task, sizeof task, 0) == sizeof task && task.lane < MAX_LANES) {
        Lane *lane = &lanes[task.lane];
        if (!lane->viewpoints && !start_lane(lane, &viewpoints))
            return false;
        await(&lane->is_idle);
        lane->task = task;
        sem_post(&lane->has_task);
    }
    return true;
}
