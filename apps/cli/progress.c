#include "progress.h"

#include "clock.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double BAR_INTERVAL = 0.1, LOG_INTERVAL = 5.0;
/* `timeout` and batch systems signal both the process and its group. Two signals this close are one request. */
static const double ECHO_SECONDS = 0.2;

static _Atomic double stop_requested_at; /* 0 until then. */

static void request_stop(int number) {
    double first = 0, now = monotonic_seconds();
    if (!atomic_compare_exchange_strong(&stop_requested_at, &first, now) && now - first > ECHO_SECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void progress_catch_signals(void) {
    struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool progress_stop_requested(void) {
    return atomic_load(&stop_requested_at) != 0;
}

static void describe(const fluence_progress *progress, char *text, size_t size) {
    unsigned done = progress->samples_done, total = progress->samples_total;
    unsigned long left = (unsigned long)ceil(progress->seconds * (total - done) / (done - progress->samples_resumed));
    size_t used = (size_t)snprintf(text, size, "%3u%%  %u/%u spp  ", (unsigned)(100.0 * done / total), done, total);
    if (left >= 3600)
        snprintf(text + used, size - used, "%lu:%02lu:%02lu left", left / 3600, left / 60 % 60, left % 60);
    else
        snprintf(text + used, size - used, "%lu:%02lu left", left / 60, left % 60);
}

/* Never as wide as the terminal: a line that wraps cannot be redrawn. */
static void draw_bar(const fluence_progress *progress, const char *text) {
    static const char full[] = "##############################", empty[] = "..............................";
    const int width = (int)sizeof full - 1;
    int filled = (int)((double)width * progress->samples_done / progress->samples_total);
    char line[160];
    snprintf(line, sizeof line, "[%.*s%.*s] %s", filled, full, width - filled, empty, text);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : (int)sizeof line, line);
}

static bool on_progress(void *user, const fluence_progress *progress) {
    ProgressDisplay *display = user;
    display->samples_wanted = progress->samples_total;
    if (!display->is_hidden && progress->samples_done && progress->seconds >= display->next_seconds) {
        char text[80];
        describe(progress, text, sizeof text);
        if (display->is_terminal)
            draw_bar(progress, text);
        else
            fprintf(stderr, "rendering: %s\n", text);
        display->bar_showing = display->is_terminal;
        display->next_seconds = progress->seconds + (display->is_terminal ? BAR_INTERVAL : LOG_INTERVAL);
    }
    return !progress_stop_requested();
}

void progress_begin(ProgressDisplay *display, fluence_frame_options *frame) {
    bool is_terminal = isatty(STDERR_FILENO);
    *display = (ProgressDisplay){.is_terminal = is_terminal, .next_seconds = is_terminal ? BAR_INTERVAL : 1.0};
    frame->on_progress = on_progress;
    frame->user = display;
    progress_catch_signals();
}

void progress_end(const ProgressDisplay *display) {
    if (display->bar_showing)
        fputs("\r\033[K", stderr);
}
