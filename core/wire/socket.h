/* The daemon's Unix socket. An error names the path. */
#ifndef HEX_WIRE_SOCKET_H
#define HEX_WIRE_SOCKET_H

#include "base/error.h"

/* Rises only if a client of the old protocol could misread the new one. */
enum { HEX_PROTOCOL = 1 };

/* The significant digits with which reals are written: all that a double keeps of a decimal, and none of its noise. */
enum { HEX_REAL_DIGITS = 15 };

/* The longest line that the daemon takes. */
enum { HEX_MAX_REQUEST_BYTES = 1 << 20 };

/* `given`, or the default if that is null, once it is known that a socket could be there. Null after an error. */
char *hex_socket_path(const char *given, hex_error *error);

/* Whether the other end is a process of this user's, or of root's. A file's mode can be changed, and this cannot. */
bool hex_socket_is_trusted(int file);

/* Both return a descriptor, or -1 with `errno` set. Only the socket's owner can connect to one from `listen`, which
 * replaces the socket of a daemon that has died. */
int hex_socket_connect(const char *path, hex_error *error);
int hex_socket_listen(const char *path, hex_error *error);

#endif
