#include "util/files.h"

#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A failure shows when the file is opened. */
static void make_parents(char *path) {
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
}

static bool write_whole(const char *path, qc_file_writer *writer, const void *content) {
    FILE *file = fopen(path, "wbe");
    if (!file) {
        return false;
    }
    bool ok = writer(file, content) && fflush(file) == 0 && !ferror(file);
    int cause = errno;
    bool closed = fclose(file) == 0;
    errno = ok ? errno : cause;
    return ok && closed;
}

bool qc_file_write(const char *folder, const char *subfolder, const char *name,
                   qc_file_writer *writer, const void *content, qc_error *error) {
    char *path = subfolder ? qc_format("%s/%s/%s", folder, subfolder, name)
                           : qc_format("%s/%s", folder, name);
    char *draft = qc_format("%s.partial", path);
    make_parents(path);
    bool ok = write_whole(draft, writer, content) && rename(draft, path) == 0;
    if (!ok) {
        qc_error_set(error, "cannot write %s: %s", path, strerror(errno));
        unlink(draft);
    }
    free(draft);
    free(path);
    return ok;
}

bool qc_folder_make(const char *folder) {
    char *path = qc_duplicate(folder);
    make_parents(path);
    free(path);
    return mkdir(folder, 0777) == 0 || errno == EEXIST;
}
