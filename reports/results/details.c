#include "reports/results/details.h"

#include "reports/results/record_json.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct qc_details_file {
    FILE *file; /* made on first use */
    int64_t size;
    size_t users;
};

qc_details_file *qc_details_new(void) {
    return qc_details_share(qc_allocate(1, sizeof(qc_details_file)));
}

qc_details_file *qc_details_share(qc_details_file *details) {
    details->users++;
    return details;
}

void qc_details_release(qc_details_file *details) {
    if (!details || --details->users) {
        return;
    }
    if (details->file) {
        fclose(details->file);
    }
    free(details);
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
    int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        unlink(path);
    }
    free(path);
    return descriptor < 0 ? NULL : qc_allocated(fdopen(descriptor, "w+"));
}

bool qc_details_append(qc_details_file *details, qc_extent *extent, const char *text, size_t size,
                       qc_error *error) {
    if (!details->file) {
        details->file = open_unnamed();
    }
    if (!details->file || fwrite(text, 1, size, details->file) != size) {
        return refuse(error);
    }
    if (!extent->size) {
        extent->start = details->size;
    }
    extent->size += (uint32_t)size;
    details->size += (int64_t)size;
    return true;
}

bool qc_details_put(qc_details_file *details, qc_extent *extent, const qc_record *record,
                    qc_error *error) {
    static const char *const in_row[] = {"status", "seconds", "skip_kind", "since"};
    qc_record rest = *record;
    rest.name = rest.reason = NULL;
    rest.facet_count = rest.pipelines.count = 0;
    json_t *object = qc_record_to_json(&rest);
    for (size_t i = 0; i < QC_COUNT(in_row); i++) {
        json_object_del(object, in_row[i]);
    }
    bool ok = true;
    if (json_object_size(object)) {
        char *text = qc_allocated(json_dumps(object, QC_JSON_FLAGS));
        ok = qc_details_append(details, extent, text, strlen(text), error);
        free(text);
    }
    json_decref(object);
    return ok;
}

bool qc_details_flush(qc_details_file *details, qc_error *error) {
    return !details->file || fflush(details->file) == 0 || refuse(error);
}

char *qc_details_text(const qc_details_file *details, qc_extent extent) {
    char *text = qc_allocate(extent.size + 1, 1);
    errno = EIO;
    if (extent.size &&
        pread(fileno(details->file), text, extent.size, extent.start) != (ssize_t)extent.size) {
        free(text);
        return NULL;
    }
    return text;
}

qc_record qc_details_get(const qc_details_file *details, qc_extent extent) {
    char *text = qc_details_text(details, extent);
    json_t *object = text ? json_loads(text, 0, NULL) : NULL;
    qc_record record = qc_record_from_json(object);
    json_decref(object);
    free(text);
    return record;
}
