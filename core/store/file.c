/* Opens, locks, checks and copies a world's file, without SQLite. */
#include "store/file.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/file.h"

enum { APPLICATION = 0x48657857 /* "HexW" */, HEADER_BYTES = 100 };
enum { MODE_AT = 18, CHANGES_AT = 24, VERSION_AT = 60, APPLICATION_AT = 68 };

/* Where SQLite's locks are. */
enum { PENDING_BYTE = 0x40000000, RESERVED_BYTE, LOCKED_BYTES = 512 };

/* The byte after those that SQLite locks, in the page that it never uses. NFS and SMB take a lock of one byte to the
 * server, where flock would cover SQLite's bytes too. */
static struct flock keepers_lock(short type) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = PENDING_BYTE + LOCKED_BYTES, .l_len = 1};
}

static int open_plain(const char *path, int flags, hex_error *error) {
    struct stat status;
    const int file = open(path, flags | O_CLOEXEC | O_NONBLOCK, 0666);
    const bool is_open = file >= 0 && fstat(file, &status) == 0;
    if (is_open && S_ISREG(status.st_mode)) return file;
    const int cause = errno;
    if (is_open ? S_ISDIR(status.st_mode) : cause == EISDIR)
        hex_error_set(error, "is a folder");
    else
        hex_error_set(error, "%s", is_open ? "is not a plain file" : strerror(cause));
    if (file >= 0) close(file);
    errno = cause;
    return -1;
}

static bool take_lock(int file, short type, hex_error *error) {
    struct flock lock = keepers_lock(type);
    if (fcntl(file, F_OFD_SETLK, &lock) == 0) return true;
    if (errno == EAGAIN || errno == EACCES)
        return hex_fail(error, "another hexworld has this world open; end it, or give another --world");
    return hex_fail(error, "its file system cannot lock it (%s), so two processes could ruin it; give another --world",
                    strerror(errno));
}

int hex_open_world_file(const char *path, hex_error *error) { return open_plain(path, O_RDONLY, error); }

int hex_lock_world_file(const char *path, int flags, hex_error *error) {
    int file = open_plain(path, O_RDWR | flags, error);
    const bool only_reads = file < 0 && !flags && (errno == EACCES || errno == EROFS || errno == EPERM);
    if (only_reads) file = hex_open_world_file(path, error);
    if (file < 0 || take_lock(file, only_reads ? F_RDLCK : F_WRLCK, error)) return file;
    close(file);
    return -1;
}

bool hex_lock_for_writing(const char *path, int *file, hex_error *error) {
    if ((fcntl(*file, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        const int writable = open_plain(path, O_RDWR, error);
        if (writable < 0) return false;
        const bool is_held = take_lock(writable, F_RDLCK, error);
        close(is_held ? *file : writable);
        if (!is_held) return false;
        *file = writable;
    }
    return take_lock(*file, F_WRLCK, error);
}

static int lock_byte(int file, int command, short type, off_t byte) {
    return fcntl(file, command, &(struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1});
}

void hex_unlock_world_file(int file) { lock_byte(file, F_OFD_SETLK, F_UNLCK, keepers_lock(F_UNLCK).l_start); }

/* With no other writer, the pending byte is held only for the moment in which a reader comes in. */
bool hex_lock_out_newcomers(int file, hex_error *error) {
    if (lock_byte(file, F_OFD_SETLK, F_WRLCK, RESERVED_BYTE) != 0)
        return hex_fail(error, "another program is writing to it");
    while (lock_byte(file, F_OFD_SETLKW, F_WRLCK, PENDING_BYTE) != 0 && errno == EINTR) continue;
    return true;
}

void hex_let_in_newcomers(int file) {
    lock_byte(file, F_OFD_SETLK, F_UNLCK, PENDING_BYTE);
    lock_byte(file, F_OFD_SETLK, F_UNLCK, RESERVED_BYTE);
}

static bool has_other_keeper(int file) {
    struct flock lock = keepers_lock(F_WRLCK);
    return fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool hex_world_file_is_kept(const char *path) {
    const int file = hex_open_world_file(path, &(hex_error){""});
    const bool is_kept = file >= 0 && has_other_keeper(file);
    if (file >= 0) close(file);
    return is_kept;
}

bool hex_is_in_place(int file, const char *path) {
    struct stat held, named;
    return fstat(file, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* SQLite puts its files beside the one that a link leads to. */
static char *beside(const char *path, const char *ending) {
    char *real = realpath(path, NULL), *name = hex_format("%s%s", real ? real : path, ending);
    free(real);
    return name;
}

bool hex_has_sidecar(const char *path, const char *ending) {
    struct stat status;
    char *sidecar = beside(path, ending);
    const bool found = stat(sidecar, &status) == 0 && status.st_size > 0;
    free(sidecar);
    return found;
}

void hex_remove_sidecars(const char *path) {
    static const char *const endings[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < HEX_COUNT(endings); i++) {
        char *sidecar = beside(path, endings[i]);
        unlink(sidecar);
        free(sidecar);
    }
}

/* 0 past the file's end. */
static uint32_t number_at(int file, off_t offset) {
    uint32_t number = 0;
    return pread(file, &number, sizeof number, offset) == sizeof number ? be32toh(number) : 0;
}

bool hex_has_write_ahead_log(int file) { return number_at(file, MODE_AT) >> 24 == 2; }

static bool check_header(int file, hex_error *error) {
    char header[HEADER_BYTES] = {0};
    const ssize_t size = pread(file, header, sizeof header, 0);
    if (size < 0) return hex_fail(error, "%s", strerror(errno));
    if (size == 0) return hex_fail(error, "is empty");
    if (memcmp(header, "SQLite format 3", HEX_MIN((size_t)size, 16)) != 0)
        return hex_fail(error, "is not a hexworld world, or its start is damaged");
    if (size < HEADER_BYTES) return hex_fail(error, "is damaged: it is cut short");
    if (number_at(file, APPLICATION_AT) != APPLICATION)
        return hex_fail(error, "is not a hexworld world, but another program's SQLite database");
    const uint32_t version = number_at(file, VERSION_AT);
    if (version == 0) return hex_fail(error, "is damaged: it has no format version");
    return version <= HEX_FORMAT ||
           hex_fail(error, "has format version %u, from a newer hexworld; this one reads up to %d", version,
                    HEX_FORMAT);
}

/* A rollback journal is a header, padded to a sector, and pages that each have a number before and a checksum after.
 * Each of our transactions changes the first page first, so the journal tells how many changes its file had had. */
static bool has_foreign_journal(int file, const char *path) {
    enum { MAGIC = (int)0xd9d505f9, SECTOR_AT = 20 };
    char *name = beside(path, "-journal");
    const int journal = open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    free(name);
    if (journal < 0) return false;
    const off_t first = number_at(journal, SECTOR_AT);
    const bool is_foreign = number_at(journal, 0) == (uint32_t)MAGIC && number_at(journal, first) == 1 &&
                            number_at(file, CHANGES_AT) - number_at(journal, first + 4 + CHANGES_AT) > 1;
    close(journal);
    return is_foreign && !has_other_keeper(file);
}

/* SQLite would lay another file's log over this one, as when a backup is put back after a kill. */
bool hex_check_world_file(int file, const char *path, hex_error *error) {
    if (!check_header(file, error)) return false;
    const char *log = hex_has_sidecar(path, "-wal") && !hex_has_write_ahead_log(file) ? "-wal"
                      : has_foreign_journal(file, path)                               ? "-journal"
                                                                                      : NULL;
    if (!log) return true;
    char *name = beside(path, log);
    hex_error_set(error, "%s is the log of another file that had this name; move it away", name);
    free(name);
    return false;
}

static void sync_folder_of(const char *path) {
    char *name = hex_folder_of(path);
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) fsync(folder), close(folder);
    free(name);
}

bool hex_fill_world_file(int file, const char *path, const void *bytes, size_t size, hex_error *error) {
    hex_remove_sidecars(path);
    const ssize_t written = pwrite(file, bytes, size, 0);
    const bool done = written == (ssize_t)size && fsync(file) == 0;
    if (!done) hex_error_set(error, "%s", strerror(written >= 0 && written < (ssize_t)size ? ENOSPC : errno));
    if (!done && written > 0 && ftruncate(file, 0) != 0) unlink(path);
    sync_folder_of(path);
    return done;
}

static mode_t permissions_of(int file) {
    struct stat status;
    return fstat(file, &status) == 0 ? status.st_mode & 0777 : 0600;
}

char *hex_make_draft(int file, const char *path, hex_error *error) {
    char *name = beside(path, ".XXXXXX");
    const int draft = mkostemp(name, O_CLOEXEC);
    if (draft >= 0) {
        fchmod(draft, permissions_of(file) | S_IWUSR);
        close(draft);
        return name;
    }
    hex_error_set(error, "cannot make a file beside it: %s", strerror(errno));
    free(name);
    return NULL;
}

bool hex_copy_bytes(int from, int to, hex_error *error) {
    off_t copied = 0;
    ssize_t more = 1;
    while (more > 0) more = sendfile(to, from, &copied, 1 << 30);
    return (more == 0 && fsync(to) == 0) || hex_fail(error, "cannot copy it: %s", strerror(errno));
}

bool hex_put_in_place(const char *draft, const char *path, hex_error *error) {
    char *real = beside(path, "");
    const bool done = rename(draft, real) == 0 || hex_fail(error, "cannot replace it: %s", strerror(errno));
    if (done) hex_remove_sidecars(real), sync_folder_of(real);
    free(real);
    return done;
}

static bool copy_to(int file, const char *name, hex_error *error) {
    const int copy = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions_of(file));
    if (copy < 0) return hex_fail(error, "cannot make %s: %s", name, strerror(errno));
    const bool done = hex_copy_bytes(file, copy, error);
    close(copy);
    if (!done) unlink(name);
    return done;
}

static bool copy_log(const char *path, const char *copy, hex_error *error) {
    char *from = beside(path, "-wal"), *to = hex_format("%s-wal", copy);
    const int log = hex_open_world_file(from, error);
    const bool done = log >= 0 && copy_to(log, to, error);
    if (log >= 0) close(log);
    free(from);
    free(to);
    return done;
}

char *hex_keep_original(int file, const char *path, const char *ending, hex_error *error) {
    char *name = hex_format("%s.%s", path, ending);
    for (int number = 2; access(name, F_OK) == 0; number++) {
        free(name);
        name = hex_format("%s.%s-%d", path, ending, number);
    }
    if (copy_to(file, name, error) && (!hex_has_sidecar(path, "-wal") || copy_log(path, name, error))) {
        sync_folder_of(name);
        return name;
    }
    free(name);
    return NULL;
}
