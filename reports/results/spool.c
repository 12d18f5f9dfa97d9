#include "reports/results/spool.h"

#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct qc_spool {
    FILE *file; /* made on first use */
    int64_t size;
    size_t users;
};

qc_spool *qc_spool_new(void) {
    return qc_spool_share(qc_allocate(1, sizeof(qc_spool)));
}

qc_spool *qc_spool_share(qc_spool *spool) {
    spool->users++;
    return spool;
}

void qc_spool_release(qc_spool *spool) {
    if (!spool || --spool->users) {
        return;
    }
    if (spool->file) {
        fclose(spool->file);
    }
    free(spool);
}

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

static bool refuse(qc_error *error) {
    return qc_error_set(error, "cannot write a temporary file in %s (TMPDIR): %s",
                        temporary_folder(), strerror(errno));
}

/* Not tmpfile, which ignores TMPDIR: a test board's /tmp is small, or absent. */
static FILE *open_unnamed(void) {
    char *path = qc_format("%s/qconform-XXXXXX", temporary_folder());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0) {
        unlink(path);
    }
    free(path);
    return descriptor < 0 ? NULL : qc_allocated(fdopen(descriptor, "w+"));
}

bool qc_spool_put(qc_spool *spool, const char *text, qc_extent *extent, qc_error *error) {
    if (!spool->file) {
        spool->file = open_unnamed();
    }
    if (!spool->file || fputs(text, spool->file) == EOF) {
        return refuse(error);
    }
    *extent = (qc_extent){spool->size, (uint32_t)strlen(text)};
    spool->size += extent->size;
    return true;
}

bool qc_spool_flush(qc_spool *spool, qc_error *error) {
    return !spool->file || fflush(spool->file) == 0 || refuse(error);
}

char *qc_spool_get(const qc_spool *spool, qc_extent extent) {
    char *text = qc_allocate(extent.size + 1, 1);
    errno = EIO;
    if (extent.size &&
        pread(fileno(spool->file), text, extent.size, extent.start) != (ssize_t)extent.size) {
        free(text);
        return NULL;
    }
    return text;
}
