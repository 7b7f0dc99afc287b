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

static void grow_buffer(Canvas *canvas, size_t size) {
    if (canvas->buffer_size >= size)
        return;
    if (!canvas->buffer)
        glGenBuffers(1, &canvas->buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, canvas->buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glFinish();
    canvas->buffer_size = size;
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

static void grow_texture(Screen *screen, uint32_t width, uint32_t height) {
    if (width <= screen->texture_width && height <= screen->texture_height)
        return;
    screen->texture_width = width > screen->texture_width ? width : screen->texture_width;
    screen->texture_height = height > screen->texture_height ? height : screen->texture_height;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)screen->texture_width, (GLsizei)screen->texture_height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

void screen_take(Screen *screen, const Picture *picture) {
    const Canvas *canvas = &picture->canvas;
    glBindTexture(GL_TEXTURE_2D, screen->texture);
    grow_texture(screen, picture->settings.frame.width, picture->settings.frame.height);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, canvas->is_in_buffer ? canvas->buffer : 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)picture->width, (GLsizei)picture->height, GL_RGBA,
                    GL_UNSIGNED_BYTE, canvas->is_in_buffer ? NULL : canvas->levels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    /* The render thread has the buffer back with the next picture, and must not write what is still being read. */
    if (canvas->is_in_buffer)
        glFinish();
}

void screen_clear(const Screen *screen) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(screen->window, &width, &height);
    glViewport(0, 0, width, height);
    glClearColor(0.06f, 0.06f, 0.07f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

Rect screen_sample(const Screen *screen, const Picture *picture, bool is_smooth) {
    glBindTexture(GL_TEXTURE_2D, screen->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_smooth ? GL_LINEAR : GL_NEAREST);
    /* Blending must not reach what older pictures left beyond the edge. */
    float inset = is_smooth ? 0.5f : 0, across = (float)screen->texture_width, down = (float)screen->texture_height;
    return (Rect){inset / across, inset / down, ((float)picture->width - 2 * inset) / across,
                  ((float)picture->height - 2 * inset) / down};
}
