#include "batch/journal.h"

#include "batch/names.h"
#include "console.h"
#include "json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Locks: byte 0 of their file stands for the journal, and a later one for each model ---- */

enum {
    JOURNAL_BYTE = 0
};

static bool set_lock(const Journal *journal, int command, short type, off_t byte) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return !journal->can_lock || fcntl(journal->locks, command, &range) == 0;
}

static bool lock(const Journal *journal) {
    return set_lock(journal, F_SETLKW, F_WRLCK, JOURNAL_BYTE) ||
           fail("%s: cannot lock the file: %s", journal->path, strerror(errno));
}

static void unlock(const Journal *journal) {
    set_lock(journal, F_SETLK, F_UNLCK, JOURNAL_BYTE);
}

static off_t model_byte(uint64_t id) {
    return (off_t)(id >> 2) + 1;
}

bool journal_hold_model(const Journal *journal, uint64_t id) {
    return set_lock(journal, F_SETLK, F_WRLCK, model_byte(id)) || (errno != EAGAIN && errno != EACCES);
}

void journal_release_model(const Journal *journal, uint64_t id) {
    set_lock(journal, F_SETLK, F_UNLCK, model_byte(id));
}

static void create_folders(Path path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, ACCESSPERMS);
    }
}

bool journal_open(Journal *journal, const char *folder, bool is_shared) {
    *journal = (Journal){.folder = folder, .can_lock = true, .owners = json_object(), .places = json_object()};
    path_format(journal->path, "%s/" JOURNAL_NAME, folder);
    Path locks;
    path_format(locks, "%s/.fluence-locks", folder);
    create_folders(locks);
    journal->locks = open(locks, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (journal->locks < 0)
        return fail("%s: cannot write to the folder: %s", folder, strerror(errno));
    journal->can_lock = set_lock(journal, F_GETLK, F_WRLCK, JOURNAL_BYTE);
    return journal->can_lock || !is_shared ||
           fail("%s: the file system has no locks (%s); mount Lustre with -o flock, or use a folder that has them",
                folder, strerror(errno));
}

void journal_close(Journal *journal) {
    if (journal->locks >= 0)
        close(journal->locks);
    if (journal->file)
        fclose(journal->file);
    json_decref(journal->owners);
    json_decref(journal->places);
}

/* ---- Reading ---- */

typedef struct Reader {
    const char *path;
    FILE *file; /* NULL where there is no journal yet. */
    char *text; /* The last line that held a record. */
    size_t capacity;
    json_t *json;
    Record record;
    size_t lines;   /* All that were read. */
    off_t start;    /* Of the last. */
    off_t whole_to; /* The end of the last that had its newline. Another process may be writing the rest. */
    bool failed;
} Reader;

static Reader reader_open(const char *path) {
    Reader reader = {.path = path, .file = fopen(path, "re")};
    if (!reader.file && errno != ENOENT)
        reader.failed = !fail("%s: cannot read the file: %s", path, strerror(errno));
    return reader;
}

/* Leaves its file open. */
static bool reader_end(Reader *reader) {
    if (reader->file && ferror(reader->file))
        reader->failed = !fail("%s: cannot read the file: %s", reader->path, strerror(errno));
    json_decref(reader->json);
    free(reader->text);
    return !reader->failed;
}

static bool reader_close(Reader *reader) {
    bool ok = reader_end(reader);
    if (reader->file)
        fclose(reader->file);
    return ok;
}

/* A crash leaves the start of a record, or zeros. */
static bool is_torn_or_blank(const Reader *reader) {
    return !reader->json && strchr("{", reader->text[strspn(reader->text, " \t\r\n")]);
}

static bool refuse_line(const Reader *reader) {
    json_int_t version = json_integer_value(json_object_get(reader->json, "version"));
    if (version > RECORD_VERSION)
        return fail("%s: its records are of version %lld, and this Fluence reads up to %d; use a newer one",
                    reader->path, version, RECORD_VERSION);
    return fail("%s: line %zu is not a record of `fluence batch`; remove it, or choose another --out-dir", reader->path,
                reader->lines);
}

static bool reader_next(Reader *reader) {
    for (ssize_t length; reader->file && (length = getline(&reader->text, &reader->capacity, reader->file)) > 0;) {
        reader->lines++;
        reader->start = reader->whole_to;
        reader->whole_to += reader->text[length - 1] == '\n' ? length : 0;
        json_decref(reader->json);
        reader->json = json_loadb(reader->text, (size_t)length, 0, NULL);
        if (record_read(reader->json, &reader->record))
            return true;
        if (!is_torn_or_blank(reader)) {
            reader->failed = !refuse_line(reader);
            return false;
        }
    }
    return false;
}

static void note_record(const Journal *journal, const Record *record, off_t start) {
    Name folded;
    name_fold(record->name, folded);
    if (record->files.views && !json_object_get(journal->owners, folded))
        json_object_set_new(journal->owners, folded, json_integer((json_int_t)record->id));
    json_object_set_new(journal->places, hex_from(record->id).digits, json_integer(start));
}

static bool is_same_file(FILE *first, FILE *second) {
    struct stat a, b;
    return first && second && fstat(fileno(first), &a) == 0 && fstat(fileno(second), &b) == 0 && a.st_ino == b.st_ino;
}

/* Goes on from the last reading, unless the journal has been replaced or edited since. */
static void skip_known_lines(const Journal *journal, Reader *reader) {
    if (is_same_file(journal->file, reader->file) && fseeko(reader->file, journal->read_to - 1, SEEK_SET) == 0 &&
        getc(reader->file) == '\n') {
        reader->whole_to = journal->read_to;
        return;
    }
    json_object_clear(journal->places);
    if (reader->file)
        fseeko(reader->file, 0, SEEK_SET);
}

bool journal_read(Journal *journal, RecordVisitor *visit, void *user) {
    Reader reader = reader_open(journal->path);
    skip_known_lines(journal, &reader);
    while (reader_next(&reader)) {
        note_record(journal, &reader.record, reader.start);
        if (visit)
            visit(user, &reader.record);
    }
    if (journal->file)
        fclose(journal->file);
    journal->file = reader.file;
    journal->read_to = reader.whole_to;
    return reader_end(&reader);
}

bool journal_recall(Journal *journal, uint64_t id, RecordVisitor *visit, void *user) {
    if (!journal_read(journal, NULL, NULL))
        return false;
    const json_t *place = json_object_get(journal->places, hex_from(id).digits);
    Reader reader = {.path = journal->path, .file = journal->file};
    if (place && fseeko(reader.file, json_integer_value(place), SEEK_SET) == 0 && reader_next(&reader) &&
        reader.record.id == id)
        visit(user, &reader.record);
    return reader_end(&reader);
}

bool journal_has_rival(const Journal *journal, const char *name, uint64_t id) {
    Name folded;
    name_fold(name, folded);
    const json_t *owner = json_object_get(journal->owners, folded);
    return owner && (uint64_t)json_integer_value(owner) != id;
}

/* ---- Writing ---- */

/* Opened anew each time: that is when NFS learns the file's length, and closing is when it sends the line. */
static bool append_line(const char *path, const json_t *line) {
    FILE *file = fopen(path, "a+e");
    bool follows_torn_line = file && fseek(file, -1, SEEK_END) == 0 && getc(file) != '\n';
    bool ok = file && fseek(file, 0, SEEK_END) == 0 && fputs(follows_torn_line ? "\n" : "", file) != EOF &&
              json_dumpf(line, file, DUMP_FLAGS | JSON_COMPACT) == 0 && !ferror(file) && putc('\n', file) != EOF;
    return (file && fclose(file) == 0 && ok) || fail("%s: cannot write the file: %s", path, strerror(errno));
}

bool journal_append(const Journal *journal, const Record *record, json_t *details) {
    json_t *line = record_write(record, details);
    bool ok = line ? lock(journal) && append_line(journal->path, line) : fail("out of memory");
    unlock(journal);
    json_decref(line);
    return ok;
}

/* Fills `last_lines` with a line number for each id, and says whether the file has other lines. */
static bool find_last_lines(const char *path, json_t *last_lines, bool *has_others) {
    Reader reader = reader_open(path);
    bool ok = true;
    while (ok && reader_next(&reader))
        ok = json_object_set_new(last_lines, hex_from(reader.record.id).digits,
                                 json_integer((json_int_t)reader.lines)) == 0 ||
             fail("out of memory");
    *has_others = reader.lines > json_object_size(last_lines);
    return reader_close(&reader) && ok;
}

static bool copy_last_lines(const char *path, const json_t *last_lines, FILE *copy) {
    Reader reader = reader_open(path);
    while (reader_next(&reader)) {
        const json_t *last = json_object_get(last_lines, hex_from(reader.record.id).digits);
        if ((size_t)json_integer_value(last) == reader.lines)
            fprintf(copy, "%s%s", reader.text, strchr(reader.text, '\n') ? "" : "\n");
    }
    return reader_close(&reader);
}

static bool rewrite(const Journal *journal, const json_t *last_lines) {
    Path draft;
    path_format(draft, "%s/.fluence-draft-" JOURNAL_NAME, journal->folder);
    FILE *copy = fopen(draft, "we");
    struct stat status;
    if (copy && stat(journal->path, &status) == 0)
        fchmod(fileno(copy), status.st_mode & ACCESSPERMS);
    bool ok = copy && copy_last_lines(journal->path, last_lines, copy) && fflush(copy) == 0 && !ferror(copy) &&
              fsync(fileno(copy)) == 0;
    ok = (copy && fclose(copy) == 0 && ok && rename(draft, journal->path) == 0) ||
         fail("%s: cannot rewrite the file: %s", journal->path, strerror(errno));
    unlink(draft);
    return ok;
}

/* The first look takes no lock, so a shard that ends does not hold up the rest. */
bool journal_tidy(const Journal *journal) {
    json_t *last_lines = json_object();
    bool is_untidy = false, ok = find_last_lines(journal->path, last_lines, &is_untidy);
    if (ok && is_untidy) {
        json_object_clear(last_lines);
        ok = lock(journal) && find_last_lines(journal->path, last_lines, &is_untidy) &&
             (!is_untidy || rewrite(journal, last_lines));
        unlock(journal);
    }
    json_decref(last_lines);
    return ok;
}
