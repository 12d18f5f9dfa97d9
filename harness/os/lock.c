#include "harness/os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

bool qc_folder_lock(const char *folder, qc_error *error) {
    /* It stays open: the kernel drops the lock with the process, so none is ever stale. */
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || access(folder, W_OK) != 0) {
        return qc_error_set(error, "cannot write to the folder %s: %s", folder, strerror(errno));
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return qc_error_set(
            error, "the folder %s is in use by another qconform; pick another --out", folder);
    }
    return true;
}
