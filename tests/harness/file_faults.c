/* A preloaded library that strikes a program at one of its changes to the file system.
 *
 *     FILE_FAULT      kill: SIGKILL. term: SIGTERM, twice. full: this and all later files fail
 *     FILE_FAULT_AT   which change, from 1. If it comes, the file "struck" is made
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char action[8];
static long changes_left;

/* Workers are left alone. */
__attribute__((constructor)) static void read_settings(void) {
    const char *fault = getenv("FILE_FAULT");
    const char *at = getenv("FILE_FAULT_AT");
    if (fault && at) {
        (void)snprintf(action, sizeof action, "%s", fault);
        changes_left = strtol(at, NULL, 10);
        unsetenv("FILE_FAULT");
    }
}

/* True where the disk is now full. */
static bool strike(void) {
    if (*action && --changes_left == 0) {
        close(open("struck", O_CREAT | O_WRONLY, 0666));
        for (int i = 0; i < 2 && strcmp(action, "full") != 0; i++) {
            (void)raise(strcmp(action, "kill") == 0 ? SIGKILL : SIGTERM);
        }
    }
    errno = ENOSPC;
    return changes_left <= 0 && strcmp(action, "full") == 0;
}

#define FIND_NEXT(next, name)                                                                      \
    void *address = dlsym(RTLD_NEXT, name);                                                        \
    memcpy(&(next), &address, sizeof(next))

/* The C library's headers give these functions' parameters reserved names. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

int rename(const char *from, const char *to) {
    (void)strike();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path) {
    (void)strike();
    return unlinkat(AT_FDCWD, path, 0);
}

/* With 64-bit file offsets, the header makes this fopen64 where there is one. */
FILE *fopen(const char *path, const char *mode) {
    FILE *(*next)(const char *, const char *) = NULL;
    FIND_NEXT(next, "fopen64");
    return *mode != 'r' && strike() ? NULL : next(path, mode);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
