#include "paths.h"

#include <ctype.h>
#include <fluence/fluence.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

void path_format(Path path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof(Path), format, arguments);
    va_end(arguments);
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

char *path_trim(char *text, const char *quotes) {
    char *start = text + strspn(text, " \t"), *end = start + strlen(start);
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    if (end - start >= 2 && strchr(quotes, *start) && end[-1] == *start)
        start++, end--;
    *end = '\0';
    return memmove(text, start, (size_t)(end - start) + 1);
}

bool path_beside_image(const char *image, uint32_t layers, uint32_t index, Path path) {
    int stem = (int)(strrchr(image, '.') - image);
    for (uint32_t layer = 1; layer <= layers; layer *= 2) {
        if ((layers & layer) && index-- == 0) {
            path_format(path, "%.*s.%s.npy", stem, image, fluence_layer_name(layer));
            return true;
        }
    }
    path_format(path, "%.*s.ids.json", stem, image);
    return index == 0 && (layers & FLUENCE_LAYERS_OF_IDS);
}

bool path_beside_program(const char *name, Path path) {
    Path self = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) <= 0)
        return false;
    path_format(path, "%s/%s", dirname(self), name);
    return true;
}
