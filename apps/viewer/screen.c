#include "screen.h"

#include "cli/console.h"

static char first_error[256] = "no reason was given";

static void keep_first_error(int code, const char *description) {
    (void)code;
    snprintf(first_error, sizeof first_error, "%s", description);
    glfwSetErrorCallback(NULL);
}

static void enter(void *context) {
    glfwMakeContextCurrent(context);
}

static void grow_buffer(Picture *picture, size_t size) {
    if (picture->buffer_size >= size)
        return;
    if (!picture->buffer)
        glGenBuffers(1, &picture->buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, picture->buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glFinish();
    picture->buffer_size = size;
}

static GLFWwindow *create_window(GLFWwindow *sharer) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "fluence");
    return glfwCreateWindow(1, 1, "", NULL, sharer);
}

bool screen_open(Screen *screen, const char *scene_name) {
    glfwSetErrorCallback(keep_first_error);
    GLFWwindow *window = glfwInit() ? create_window(NULL) : NULL;
    GLFWwindow *hidden = window ? create_window(window) : NULL;
    if (!hidden)
        return fail("no window can be opened (%s); `fluence render %s` writes an image without one", first_error,
                    scene_name);
    *screen = (Screen){window, .bridge = {enter, grow_buffer, glFinish, hidden}};
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glGenTextures(1, &screen->texture);
    glBindTexture(GL_TEXTURE_2D, screen->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return true;
}

void screen_take(Screen *screen, const Picture *picture) {
    GLsizei width = (GLsizei)picture->width, height = (GLsizei)picture->height;
    const void *levels = picture->is_in_buffer ? NULL : picture->levels;
    glBindTexture(GL_TEXTURE_2D, screen->texture);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, picture->is_in_buffer ? picture->buffer : 0);
    if (picture->width == screen->texture_width && picture->height == screen->texture_height)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, levels);
    else
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, levels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    screen->texture_width = picture->width;
    screen->texture_height = picture->height;
    /* The render thread has the buffer back with the next picture, and must not write what is still being read. */
    if (picture->is_in_buffer)
        glFinish();
}

void screen_clear(const Screen *screen) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(screen->window, &width, &height);
    glViewport(0, 0, width, height);
    glClearColor(0.06f, 0.06f, 0.07f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void screen_set_smooth(const Screen *screen, bool is_smooth) {
    glBindTexture(GL_TEXTURE_2D, screen->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_smooth ? GL_LINEAR : GL_NEAREST);
}
