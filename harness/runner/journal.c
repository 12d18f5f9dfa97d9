#include "harness/runner/journal.h"

#include "harness/runner/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FORMAT 1
/* What a driver that takes the whole machine down can cost. */
#define SYNC_SECONDS 5.0

struct qc_journal {
    char *path;
    int descriptor;
    double synced_at;
};

static bool fail_to_write(const qc_journal *journal, qc_error *error) {
    return qc_error_set(error,
                        "cannot write %s: %s. Once that is mended, --resume finishes the run",
                        journal->path, strerror(errno));
}

/* Takes the entry over. */
static bool append(qc_journal *journal, json_t *entry, qc_error *error) {
    size_t bytes = 0;
    char *line = qc_json_line(entry, &bytes);
    bool written = true;
    for (size_t done = 0; written && done < bytes;) {
        ssize_t count = write(journal->descriptor, line + done, bytes - done);
        written = count > 0 || fail_to_write(journal, error);
        done += (size_t)count;
    }
    free(line);
    json_decref(entry);
    if (qc_now() - journal->synced_at > SYNC_SECONDS) {
        fdatasync(journal->descriptor);
        journal->synced_at = qc_now();
    }
    return written;
}

static bool same_devices(const json_t *then, const json_t *now) {
    bool same = json_array_size(then) == json_array_size(now);
    for (size_t i = 0; same && i < json_array_size(then); i++) {
        const json_t *device = json_array_get(then, i);
        same = json_is_null(device) || json_equal(device, json_array_get(now, i));
    }
    return same;
}

static bool check_header(const json_t *header, const json_t *identity, qc_error *error) {
    if (json_integer_value(json_object_get(header, "journal")) != FORMAT) {
        return qc_error_set(error, "it is no journal that this release can read");
    }
    const char *key = NULL;
    const json_t *then = NULL;
    json_object_foreach(json_object_get(header, "identity"), key, then) {
        const json_t *now = json_object_get(identity, key);
        if (strcmp(key, "devices") == 0 && !same_devices(then, now)) {
            return qc_error_set(error, "it is from another driver, device or build of the kernels");
        }
        if (strcmp(key, "devices") != 0 && !json_equal(then, now)) {
            char *old_text = json_dumps(then, JSON_ENCODE_ANY);
            char *new_text = json_dumps(now, JSON_ENCODE_ANY);
            qc_error_set(error, "it is from another %s: %s then, %s now", key, old_text,
                         new_text ? new_text : "none");
            free(old_text);
            free(new_text);
            return false;
        }
    }
    return true;
}

static bool replay_entry(json_t *entry, qc_journal_sink *sink, void *user, qc_error *error) {
    const json_t *device = json_object_get(entry, "device");
    json_t *record = json_object_get(entry, "result");
    const char *name = qc_member(entry, record ? "finish" : "start");
    return !name || !json_is_integer(device) ||
           sink(user, (size_t)json_integer_value(device), name, record, error);
}

/* Gives the length of the whole lines, or -1. A last line without its newline was torn. */
static off_t replay(const char *path, const json_t *identity, qc_journal_sink *sink, void *user,
                    qc_error *error) {
    FILE *file = fopen(path, "re");
    if (!file) {
        qc_error_set(error, "%s", strerror(errno));
        return errno == ENOENT ? 0 : -1;
    }
    char *line = NULL;
    size_t capacity = 0;
    off_t whole = 0;
    for (ssize_t bytes = 0;
         whole >= 0 && (bytes = getline(&line, &capacity, file)) > 0 && line[bytes - 1] == '\n';) {
        json_t *entry = json_loadb(line, (size_t)bytes, 0, NULL);
        bool taken = whole == 0 || json_object_get(entry, "journal")
                         ? check_header(entry, identity, error)
                         : replay_entry(entry, sink, user, error);
        whole = taken ? whole + bytes : -1;
        json_decref(entry);
    }
    if (ferror(file)) {
        qc_error_set(error, "%s", strerror(errno));
        whole = -1;
    }
    free(line);
    (void)fclose(file);
    return whole;
}

uint32_t qc_journal_suite_version(const char *folder, uint32_t otherwise) {
    char *path = qc_format("%s/%s", folder, QC_JOURNAL_NAME);
    json_t *header = json_load_file(path, JSON_DISABLE_EOF_CHECK, NULL);
    const char *text = qc_json_text(json_object_get(header, "identity"), "suite version");
    uint32_t version = text ? (uint32_t)strtoul(text, NULL, 10) : otherwise;
    json_decref(header);
    free(path);
    return version;
}

qc_journal *qc_journal_open(const char *folder, const json_t *identity, qc_journal_sink *sink,
                            void *user, qc_error *error) {
    qc_journal *journal = qc_allocate(1, sizeof *journal);
    *journal = (qc_journal){.path = qc_format("%s/%s", folder, QC_JOURNAL_NAME), .descriptor = -1};
    off_t kept = sink ? replay(journal->path, identity, sink, user, error) : 0;
    if (kept < 0) {
        qc_error_set(error, "cannot resume from %s: %s", journal->path, error->text);
    } else {
        journal->descriptor = open(journal->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        journal->synced_at = qc_now();
        if (journal->descriptor < 0 || ftruncate(journal->descriptor, kept) != 0) {
            fail_to_write(journal, error);
        } else if (append(journal, json_pack("{s:i, s:O}", "journal", FORMAT, "identity", identity),
                          error)) {
            return journal;
        }
    }
    qc_journal_close(journal);
    return NULL;
}

bool qc_journal_start(qc_journal *journal, size_t device, const char *name, qc_error *error) {
    return append(journal, json_pack("{s:I, s:s}", "device", (json_int_t)device, "start", name),
                  error);
}

bool qc_journal_finish(qc_journal *journal, size_t device, const char *name, json_t *record,
                       qc_error *error) {
    return append(journal,
                  json_pack("{s:I, s:s, s:O}", "device", (json_int_t)device, "finish", name,
                            "result", record),
                  error);
}

void qc_journal_close(qc_journal *journal) {
    if (journal) {
        close(journal->descriptor);
        free(journal->path);
        free(journal);
    }
}
