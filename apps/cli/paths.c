#include "paths.h"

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

bool path_beside_program(const char *name, Path path) {
    Path self = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) <= 0)
        return false;
    path_format(path, "%s/%s", dirname(self), name);
    return true;
}
