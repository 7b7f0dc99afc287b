#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* The static functions return 0 or an errno. */

enum {
    MAX_LINKS = 40 /* As the kernel has it. */
};

typedef enum DestinationKind {
    NEW_FILE,
    EXISTING_FILE,
    PIPE_OR_DEVICE,
    STANDARD_STREAM
} DestinationKind;

typedef struct Destination {
    DestinationKind kind;
    char path[PATH_MAX]; /* For a file, with links followed. */
    mode_t permissions;  /* Of an existing file. */
    int descriptor;      /* Of a standard stream. */
    bool durable;
} Destination;

typedef struct Temporary {
    char path[PATH_MAX];
    int descriptor;
} Temporary;

static size_t folder_length(const char *path) {
    return (size_t)(path_name(path) - path);
}

/* Unlike realpath, this works for a link whose target does not exist yet. */
static int follow_links(char path[PATH_MAX]) {
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            return 0;
        size_t kept = target[0] == '/' ? 0 : folder_length(path);
        if (kept + (size_t)length >= PATH_MAX)
            return ENAMETOOLONG;
        *(char *)mempcpy(path + kept, target, (size_t)length) = '\0';
    }
    return ELOOP;
}

static int classify_existing(const struct stat *status, Destination *destination) {
    if (S_ISDIR(status->st_mode))
        return EISDIR;
    /* /dev/stdout may lead to a regular file, which the shell holds open and may be appending to. */
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == status->st_dev && stream.st_ino == status->st_ino) {
            destination->kind = STANDARD_STREAM;
            destination->descriptor = descriptor;
            return 0;
        }
    }
    if (access(destination->path, W_OK) != 0)
        return errno;
    destination->kind = S_ISREG(status->st_mode) ? EXISTING_FILE : PIPE_OR_DEVICE;
    destination->permissions = status->st_mode & ACCESSPERMS;
    return destination->kind == EXISTING_FILE ? follow_links(destination->path) : 0;
}

static int find_destination(const char *path, Destination *destination) {
    *destination = (Destination){.kind = NEW_FILE};
    if (snprintf(destination->path, PATH_MAX, "%s", path) >= PATH_MAX || strlen(path_name(path)) > NAME_MAX)
        return ENAMETOOLONG;
    if (!*path_name(path))
        return *path ? EISDIR : ENOENT;
    struct stat status;
    if (stat(path, &status) == 0)
        return classify_existing(&status, destination);
    return errno == ENOENT ? follow_links(destination->path) : errno;
}

/* In the folder that the first `length` bytes of `path` name. mkstemp would not give it the usual permissions. */
static int create_temporary(const char *path, size_t length, Temporary *temporary) {
    uint64_t tag = 0;
    temporary->descriptor = -1;
    if (getrandom(&tag, sizeof tag, 0) < 0)
        return errno;
    if (snprintf(temporary->path, PATH_MAX, "%.*s.fluence-%016" PRIx64, (int)length, path, tag) >= PATH_MAX)
        return ENAMETOOLONG;
    temporary->descriptor = open(temporary->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    return temporary->descriptor < 0 ? errno : 0;
}

/* The length of the longest start of `path` that names an existing folder. */
static size_t existing_folder_length(const char *path) {
    char folder[PATH_MAX];
    for (size_t length = folder_length(path); length > 0; length--) {
        *(char *)mempcpy(folder, path, length) = '\0';
        if (path[length - 1] == '/' && access(folder, F_OK) == 0)
            return length;
    }
    return 0;
}

static int create_folders(char *path, size_t existing_length) {
    for (char *slash = strchr(path + existing_length, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int error = mkdir(path, ACCESSPERMS) == 0 ? 0 : errno;
        *slash = '/';
        if (error && error != EEXIST)
            return error;
    }
    return 0;
}

static void remove_folders(char *path, size_t existing_length) {
    for (char *slash; (slash = strrchr(path + existing_length, '/'));) {
        *slash = '\0';
        rmdir(path);
    }
}

static int write_parts(int descriptor, const Bytes *parts, size_t part_count) {
    for (size_t i = 0; i < part_count; i++) {
        for (size_t done = 0; done < parts[i].size;) {
            ssize_t written = write(descriptor, parts[i].data + done, parts[i].size - done);
            if (written >= 0)
                done += (size_t)written;
            else if (errno != EINTR)
                return errno;
        }
    }
    return 0;
}

/* A network file system may report a full disk only on closing. */
static int write_and_close(int descriptor, const Bytes *parts, size_t part_count, bool durable) {
    int error = write_parts(descriptor, parts, part_count);
    if (!error && durable && fsync(descriptor) != 0)
        error = errno;
    return close(descriptor) != 0 && !error ? errno : error;
}

static int replace_file(const Destination *destination, const Bytes *parts, size_t part_count) {
    Temporary temporary;
    int error = create_temporary(destination->path, folder_length(destination->path), &temporary);
    if (error)
        return error;
    if (destination->kind == EXISTING_FILE)
        fchmod(temporary.descriptor, destination->permissions);
    error = write_and_close(temporary.descriptor, parts, part_count, destination->durable);
    if (!error && rename(temporary.path, destination->path) != 0)
        error = errno;
    if (error)
        unlink(temporary.path);
    return error;
}

/* A new name lasts only once its folder is on the disk, and likewise each new folder's. Not every file system offers
 * this, and the file is in place either way. */
static void sync_folders(const char *path, size_t existing_length) {
    for (size_t length = existing_length; length <= folder_length(path); length++) {
        if (length > existing_length && path[length - 1] != '/')
            continue;
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s.", (int)length, path);
        int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (descriptor >= 0) {
            fsync(descriptor);
            close(descriptor);
        }
    }
}

static int write_destination(Destination *destination, const Bytes *parts, size_t part_count) {
    if (destination->kind == STANDARD_STREAM)
        return write_parts(destination->descriptor, parts, part_count);
    if (destination->kind == PIPE_OR_DEVICE) {
        int descriptor = open(destination->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return descriptor < 0 ? errno : write_and_close(descriptor, parts, part_count, false);
    }
    size_t existing_length = existing_folder_length(destination->path);
    int error = create_folders(destination->path, existing_length);
    if (!error)
        error = replace_file(destination, parts, part_count);
    if (error)
        remove_folders(destination->path, existing_length);
    else if (destination->durable)
        sync_folders(destination->path, existing_length);
    return error;
}

/* Makes no folder: removing it again could pull it from under another render that is writing there. */
static int probe_destination(const Destination *destination) {
    if (destination->kind == STANDARD_STREAM || destination->kind == PIPE_OR_DEVICE)
        return 0;
    Temporary temporary;
    int error = create_temporary(destination->path, existing_folder_length(destination->path), &temporary);
    if (!error) {
        close(temporary.descriptor);
        unlink(temporary.path);
    }
    return error;
}

static bool conclude(const char *path, int error, Report *report) {
    return !error || report_fail(report, "%s: cannot write the file: %s", path, strerror(error));
}

static bool write_file(const char *path, const Bytes *parts, size_t part_count, bool durable, Report *report) {
    Destination destination;
    int error = find_destination(path, &destination);
    destination.durable = durable;
    return conclude(path, error ? error : write_destination(&destination, parts, part_count), report);
}

bool output_file_write(const char *path, const Bytes *parts, size_t part_count, Report *report) {
    return write_file(path, parts, part_count, false, report);
}

bool output_file_write_durably(const char *path, const Bytes *parts, size_t part_count, Report *report) {
    return write_file(path, parts, part_count, true, report);
}

bool fluence_check_writable(const char *path, fluence_report *report) {
    Destination destination;
    int error = find_destination(path, &destination);
    return conclude(path, error ? error : probe_destination(&destination), report);
}

bool fluence_write_file(const char *path, const void *bytes, size_t size, fluence_report *report) {
    return output_file_write(path, &(Bytes){bytes, size}, 1, report);
}
