/* Names, opens and connects to the socket. */
#include "wire/socket.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/file.h"

static char *default_path(hex_error *error) {
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (runtime && runtime[0] == '/' && access(runtime, W_OK) == 0) return hex_format("%s/hexworld.sock", runtime);

    /* Anyone can make this folder first, so it must prove to be ours alone. */
    char folder[64];
    struct stat status;
    snprintf(folder, sizeof folder, "/tmp/hexworld-%u", getuid());
    mkdir(folder, S_IRWXU);
    if (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid() && !(status.st_mode & 077))
        return hex_format("%s/hexworld.sock", folder);
    hex_error_set(error, "%s: is not a private folder of yours; remove it, or give --socket", folder);
    return NULL;
}

static bool check_path(const char *path, hex_error *error) {
    const size_t longest = sizeof((struct sockaddr_un){0}).sun_path - 1;
    struct stat status;
    if (!path[0]) return hex_fail(error, "the socket's path is empty");
    if (strlen(path) > longest) return hex_fail(error, "%s: a socket's path has at most %zu bytes", path, longest);
    if (stat(path, &status) == 0) return S_ISSOCK(status.st_mode) || hex_fail(error, "%s: is not a socket", path);
    char *folder = hex_folder_of(path);
    bool sound = (stat(folder, &status) == 0 && S_ISDIR(status.st_mode)) ||
                 hex_fail(error, "%s: there is no folder %s for the socket", path, folder);
    free(folder);
    return sound;
}

char *hex_socket_path(const char *given, hex_error *error) {
    char *path = given ? hex_copy_text(given) : default_path(error);
    if (!path || check_path(path, error)) return path;
    free(path);
    return NULL;
}

static int open_socket(const char *path, bool listening) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int file = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (file < 0) return -1;
    /* Linux gives the socket's file the mode that the descriptor has. */
    bool done = listening
                    ? fchmod(file, S_IRUSR | S_IWUSR) == 0 &&
                          bind(file, (struct sockaddr *)&address, sizeof address) == 0 && listen(file, SOMAXCONN) == 0
                    : connect(file, (struct sockaddr *)&address, sizeof address) == 0;
    if (done) return file;
    int cause = errno;
    close(file);
    errno = cause;
    return -1;
}

bool hex_socket_is_trusted(int file) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(file, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == geteuid() || peer.uid == 0);
}

int hex_socket_connect(const char *path, hex_error *error) {
    int file = open_socket(path, false), cause = errno;
    if (file >= 0 && (geteuid() == 0 || hex_socket_is_trusted(file))) return file;
    if (file >= 0) {
        close(file);
        cause = EACCES;
        hex_error_set(error, "%s: another user is listening there; give another --socket", path);
    } else if (cause == ENOENT || cause == ECONNREFUSED)
        hex_error_set(error, "%s: no daemon is listening; start one with `hexworld serve CONFIG`", path);
    else
        hex_error_set(error, "%s: cannot connect: %s", path, strerror(cause));
    errno = cause;
    return -1;
}

int hex_socket_listen(const char *path, hex_error *error) {
    int other = open_socket(path, false);
    if (other >= 0) {
        close(other);
        hex_error_set(error, "%s: another daemon is listening there; end it, or give another --socket", path);
        return -1;
    }
    struct stat status;
    if (errno == ECONNREFUSED && lstat(path, &status) == 0 && S_ISSOCK(status.st_mode)) unlink(path);
    int file = open_socket(path, true);
    if (file < 0) hex_error_set(error, "%s: cannot listen: %s", path, strerror(errno));
    return file;
}
