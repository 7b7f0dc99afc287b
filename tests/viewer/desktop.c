#include "viewer/desktop.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stb_image.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <time.h>

enum {
    PATIENCE_SECONDS = 30,
    PANEL_WIDTH = 340,
    TABS_TOP = 136
};

static pid_t server, viewer;
static Display *display;
static Window window, helper;

static bool wait_more(time_t start, const char *what) {
    usleep(10000);
    if (time(NULL) - start > PATIENCE_SECONDS) {
        shell("cat log");
        fail_msg("gave up waiting for %s", what);
    }
    return true;
}

#define await(condition, what)                                                                                         \
    for (time_t began = time(NULL); !(condition) && wait_more(began, what);)                                           \
    continue

static Atom atom(const char *name) {
    return XInternAtom(display, name, False);
}

/* The server ends with this process, however that ends, and the viewer ends with the server. */
int desktop_open(void **state) {
    (void)state;
    int ends[2];
    char descriptor[16], name[16] = ":";
    if (pipe(ends) != 0 || (server = fork()) < 0)
        return -1;
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
        execlp("Xvfb", "Xvfb", "-displayfd", descriptor, "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset",
               NULL);
        perror("Xvfb");
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    FILE *told = fdopen(ends[0], "r");
    bool is_ready = told && fgets(name + 1, sizeof name - 1, told);
    if (told)
        fclose(told);
    name[strcspn(name, "\n")] = '\0';
    if (!is_ready || setenv("DISPLAY", name, 1) != 0 || unsetenv("WAYLAND_DISPLAY") != 0 ||
        !(display = XOpenDisplay(name)))
        return -1;
    helper = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    return 0;
}

int desktop_close(void **state) {
    (void)state;
    if (display)
        XCloseDisplay(display);
    return server > 0 && kill(server, SIGTERM) == 0 && waitpid(server, NULL, 0) == server ? 0 : -1;
}

int desktop_end_test(void **state) {
    if (viewer > 0 && kill(viewer, SIGKILL) == 0)
        waitpid(viewer, NULL, 0);
    viewer = 0;
    return workspace_leave(state);
}

/* ---- The window ---- */

static bool read_text(Window owner, const char *property, Line text) {
    Atom type = None;
    int format = 0;
    unsigned long length = 0, left = 0;
    unsigned char *value = NULL;
    XGetWindowProperty(display, owner, atom(property), 0, sizeof(Line) / 4, False, AnyPropertyType, &type, &format,
                       &length, &left, &value);
    snprintf(text, sizeof(Line), "%s", value ? (char *)value : "");
    XFree(value);
    return *text;
}

/* Of the windows that have appeared, the viewer's is the only one. */
static bool has_appeared(void) {
    XEvent event;
    if (!XCheckTypedEvent(display, MapNotify, &event))
        return false;
    window = event.xmap.window;
    return true;
}

void window_open(const char *arguments) {
    Line line;
    XSelectInput(display, DefaultRootWindow(display), SubstructureNotifyMask);
    XSync(display, True);
    workspace_write("log", "");
    snprintf(line, sizeof line, "exec fluence %s --device \"$DEVICE\" >copied 2>log", arguments);
    viewer = shell_start(line);
    await(has_appeared(), "the window");
    snprintf(line, sizeof line, "%lu", window);
    setenv("W", line, 1);
    act("windowfocus --sync $W");
}

int window_await_exit(void) {
    int status = 0;
    await(waitpid(viewer, &status, WNOHANG) == viewer, "the viewer to exit");
    viewer = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

void window_await_title(const char *part) {
    Line title;
    await(read_text(window, "_NET_WM_NAME", title) && strstr(title, part), part);
}

void window_await_size(int width, int height) {
    XWindowAttributes found;
    await(XGetWindowAttributes(display, window, &found) && found.width == width && found.height == height, "a size");
}

void act(const char *commands) {
    assert_int_equal(shell("xdotool %s", commands), 0);
}

static uint64_t hash_panel(int left, int height) {
    XImage *image =
        XGetImage(display, window, left, TABS_TOP, PANEL_WIDTH, (unsigned)(height - TABS_TOP), AllPlanes, ZPixmap);
    uint64_t hash = 0;
    for (int i = 0; i < image->bytes_per_line * image->height; i++)
        hash = 31 * hash + (uint8_t)image->data[i];
    XDestroyImage(image);
    return hash;
}

void click_panel(int x, int y) {
    XWindowAttributes size;
    XGetWindowAttributes(display, window, &size);
    int left = size.width - PANEL_WIDTH;
    Line line;
    snprintf(line, sizeof line, "mousemove --window $W %d %d", left + x, y);
    act(line);
    copy_command(line); /* By then the panel has settled. */
    uint64_t before = hash_panel(left, size.height);
    act("mousedown 1");
    await(hash_panel(left, size.height) != before, "the panel to answer a click");
    act("mouseup 1");
    copy_command(line);
}

static void send_message(const char *name, long first, long second, long third) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = atom(name),
                                .format = 32,
                                .data.l = {first, second, third}}};
    XSendEvent(display, window, False, NoEventMask, &event);
}

void window_close(void) {
    send_message("WM_PROTOCOLS", (long)atom("WM_DELETE_WINDOW"), CurrentTime, 0);
    XFlush(display);
}

/* The source's side of XDND. */
void drop_file(const char *name) {
    const long version = 5;
    Line uri;
    char *path = realpath(name, NULL);
    int length = snprintf(uri, sizeof uri, "file://%s\r\n", path);
    free(path);
    XSetSelectionOwner(display, atom("XdndSelection"), helper, CurrentTime);
    send_message("XdndEnter", (long)helper, version << 24, (long)atom("text/uri-list"));
    send_message("XdndDrop", (long)helper, 0, CurrentTime);

    XEvent event;
    await(XCheckTypedEvent(display, SelectionRequest, &event), "the window to ask what was dropped");
    XSelectionRequestEvent asked = event.xselectionrequest;
    XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace, (unsigned char *)uri,
                    length);
    event = (XEvent){.xselection = {.type = SelectionNotify,
                                    .requestor = asked.requestor,
                                    .selection = asked.selection,
                                    .target = asked.target,
                                    .property = asked.property}};
    XSendEvent(display, asked.requestor, False, NoEventMask, &event);
    await(XCheckTypedEvent(display, ClientMessage, &event), "the drop to finish");
}

/* ---- What the viewer says ---- */

static int find_lines(const char *path, const char *start, Line rest) {
    FILE *file = fopen(path, "r");
    int count = 0;
    for (Line line; file && fgets(line, sizeof line, file) && strchr(line, '\n');) {
        if (strncmp(line, start, strlen(start)) == 0) {
            snprintf(rest, sizeof(Line), "%.*s", (int)(strlen(line) - strlen(start) - 1), line + strlen(start));
            count++;
        }
    }
    if (file)
        fclose(file);
    return count;
}

int log_count(const char *start) {
    Line rest;
    return find_lines("log", start, rest);
}

void log_await(const char *start, int known, Line rest) {
    await(find_lines("log", start, rest) > known, start);
}

void copy_command(Line command) {
    Line printed;
    int known = find_lines("copied", "", printed);
    act("key ctrl+c");
    await(find_lines("copied", "", printed) > known, "the command");
    XEvent event;
    XConvertSelection(display, atom("CLIPBOARD"), atom("UTF8_STRING"), atom("PASTED"), helper, CurrentTime);
    await(XCheckTypedEvent(display, SelectionNotify, &event), "the clipboard");
    read_text(helper, "PASTED", command);
    assert_string_equal(command, printed);
}

void save(Line path) {
    int known = log_count("wrote ");
    act("key ctrl+s");
    log_await("wrote ", known, path);
}

static bool shows(const uint8_t *levels, int width, int height) {
    XWindowAttributes size;
    XGetWindowAttributes(display, window, &size);
    XImage *image = XGetImage(display, window, (size.width - PANEL_WIDTH - width) / 2, (size.height - height) / 2,
                              (unsigned)width, (unsigned)height, AllPlanes, ZPixmap);
    bool is_same = true;
    for (int i = 0; is_same && i < width * height; i++, levels += 3)
        is_same = (XGetPixel(image, i % width, i / width) & 0xffffff) ==
                  (unsigned long)(levels[0] << 16 | levels[1] << 8 | levels[2]);
    XDestroyImage(image);
    return is_same;
}

void assert_window_shows(const char *path) {
    int width = 0, height = 0;
    uint8_t *levels = stbi_load(path, &width, &height, NULL, 3);
    assert_non_null(levels);
    await(shows(levels, width, height), "the window to show what was saved");
    stbi_image_free(levels);
}
