#include "harness/base/folder.h"

#include "util/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Gives 0, or the errno of making the innermost folder. */
static int make_folders(const char *folder) {
    char *path = qc_format("%s", folder);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    free(path);
    return mkdir(folder, 0777) == 0 || errno == EEXIST ? 0 : errno;
}

bool qc_folder_claim(const char *folder, qc_error *error) {
    int failure = make_folders(folder);
    /* It stays open: the kernel drops the lock with the process, so none is ever stale. */
    int descriptor = failure ? -1 : open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || access(folder, W_OK) != 0) {
        return qc_error_set(error, "cannot write to the folder %s: %s", folder,
                            strerror(failure ? failure : errno));
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return qc_error_set(
            error, "the folder %s is in use by another qconform; pick another --out", folder);
    }
    return true;
}

static bool write_json(FILE *file, const void *value) {
    return json_dumpf(value, file, JSON_INDENT(2)) == 0 && fputc('\n', file) != EOF;
}

bool qc_folder_write_json(const char *folder, const char *name, const json_t *value,
                          qc_error *error) {
    return qc_file_write(folder, NULL, name, write_json, value, error);
}

void qc_folder_remove(const char *folder, const char *name) {
    char *path = qc_format("%s/%s", folder, name);
    unlink(path);
    free(path);
}
