#include "base/file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int map_descriptor(int descriptor, Bytes *file) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if (status.st_size == 0)
        return 0;
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return errno;
    *file = (Bytes){data, (size_t)status.st_size};
    return 0;
}

int file_map(const char *path, Bytes *file) {
    *file = (Bytes){(const uint8_t *)"", 0};
    /* Opening a named pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno;
    int error = map_descriptor(descriptor, file);
    close(descriptor);
    return error;
}

void file_unmap(Bytes *file) {
    if (file->size)
        munmap((void *)file->data, file->size);
    *file = (Bytes){0};
}

bool file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

FileId file_id(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (FileId){status.st_dev, status.st_ino} : (FileId){0};
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_extension(const char *path, const char *extension) {
    return text_equal_ignoring_case(path_extension(path), extension);
}

char *path_beside(const char *file, const char *relative, Arena *arena, Report *report) {
    int folder_length = relative[0] == '/' ? 0 : (int)(path_name(file) - file);
    return arena_format(arena, report, "%.*s%s", folder_length, file, relative);
}
