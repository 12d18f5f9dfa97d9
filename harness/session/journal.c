#include "harness/session/journal.h"

#include "reports/results/identity_json.h"
#include "reports/results/record_json.h"
#include "util/clock.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define START "{\"journal\":"
#define FORMAT 1
/* What a driver that takes the whole machine down can cost. */
#define SYNC_SECONDS 5.0

struct qc_journal {
    char *path;
    int descriptor;
    double synced_at;
};

static bool fail_to_write(const qc_journal *journal, qc_error *error) {
    return qc_error_set(error, "cannot write %s: %s. Once that is fixed, --resume finishes the run",
                        journal->path, strerror(errno));
}

/* Takes the entry over. */
static bool append(qc_journal *journal, json_t *entry, qc_error *error) {
    char *line = qc_json_line(entry);
    const size_t bytes = strlen(line);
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

/* ---- The header ---- */

__attribute__((format(printf, 3, 4))) static void set_formatted(json_t *object, const char *key,
                                                                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = qc_format_list(format, arguments);
    va_end(arguments);
    qc_json_set_text(object, key, text);
    free(text);
}

static json_t *device_json(const qc_journal_device *device) {
    if (!device->identity) {
        return json_null();
    }
    json_t *object = qc_identity_to_json(device->identity);
    set_formatted(object, "libraries", "%016" PRIx64, device->libraries_hash);
    return object;
}

static json_t *header_json(const qc_journal_header *header) {
    const qc_options *options = header->options;
    /* In the order in which a difference is best told. */
    json_t *identity = json_object();
    qc_json_set_text(identity, "command", header->command);
    set_formatted(identity, "suite version", "%u", header->suite_version);
    set_formatted(identity, "backend", "%s %s", header->backend_name,
                  header->backend_version ? header->backend_version : "");
    set_formatted(identity, "selection", "%" PRIu64 " cases, hash %016" PRIx64,
                  header->selection.count, header->selection.hash);
    set_formatted(identity, "shard", "%u/%u", options->shard.index, options->shard.count);
    set_formatted(identity, "seed", "%" PRIu64, options->seed);
    set_formatted(identity, "--repeat", "%" PRIu64, options->repeat ? options->repeat : 1);
    json_object_set_new(identity, "--validate", json_boolean(options->validate));
    json_object_set_new(identity, "--fault", qc_text_json(options->fault));
    json_object_set_new(identity, "--label", qc_text_json(options->label));
    json_object_set_new(identity, "--backend-option",
                        qc_strings_json(options->backend_options.items));
    json_t *devices = json_array();
    for (size_t i = 0; i < header->device_count; i++) {
        json_array_append_new(devices, device_json(&header->devices[i]));
    }
    json_object_set_new(identity, "devices", devices);
    return json_pack("{si so ss sI sb}", "journal", FORMAT, "identity", identity, "release",
                     QC_VERSION, "started", (json_int_t)header->started, "built_in",
                     !options->backend);
}

/* A later release knows more about a device, so only what was recorded then counts. */
static bool same_device(json_t *then, const json_t *now, bool same_release) {
    const char *key = NULL;
    const json_t *value = NULL;
    bool same = true;
    json_object_foreach(then, key, value) {
        /* Some drivers size their heaps by the memory that is free. */
        same = same && (json_equal(value, json_object_get(now, key)) ||
                        (now && strcmp(key, "heaps") == 0) ||
                        (!same_release && now && strcmp(key, "features") == 0));
    }
    return same;
}

static bool same_devices(const json_t *then, const json_t *now, bool same_release) {
    bool same = json_array_size(then) == json_array_size(now);
    for (size_t i = 0; same && i < json_array_size(then); i++) {
        same = same_device(json_array_get(then, i), json_array_get(now, i), same_release);
    }
    return same;
}

/* The built-in backend's version is the release's. Its shaders are in each device's code_hash. */
static bool same_but_for_version(const char *then, const char *now) {
    return then && strncmp(then, now, strcspn(now, " ") + 1) == 0;
}

static bool check_header(const json_t *earlier, const json_t *header, qc_error *error) {
    if (json_integer_value(json_object_get(earlier, "journal")) != FORMAT) {
        return qc_error_set(error, "it is not a journal that this release can read");
    }
    const bool built_in = json_is_true(json_object_get(header, "built_in"));
    const bool same_release =
        json_equal(json_object_get(earlier, "release"), json_object_get(header, "release"));
    const char *key = NULL;
    const json_t *then = NULL;
    json_object_foreach(json_object_get(earlier, "identity"), key, then) {
        const json_t *now = json_object_get(json_object_get(header, "identity"), key);
        if (strcmp(key, "devices") == 0) {
            if (!same_devices(then, now, same_release)) {
                return qc_error_set(error, "it is from another driver, device or build of the "
                                           "kernels, or one of their libraries has changed");
            }
        } else if (!json_equal(then, now) &&
                   !(built_in && strcmp(key, "backend") == 0 &&
                     same_but_for_version(json_string_value(then), json_string_value(now)))) {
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

bool qc_journal_inspect(const char *folder, uint32_t *suite_version, int64_t *started,
                        qc_error *error) {
    char *path = qc_format("%s/" QC_JOURNAL_NAME, folder);
    struct stat about;
    const bool exists = lstat(path, &about) == 0;
    FILE *file = exists && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    /* Its first line may be torn, or still be zeros after a loss of power. */
    char start[sizeof START] = "";
    bool good =
        !exists ||
        (file && (!fgets(start, sizeof start, file) || strncmp(start, START, strlen(start)) == 0));
    if (!good) {
        qc_error_set(error,
                     "%s would be replaced, but qconform did not write it. Move it away, or pick "
                     "another --out",
                     path);
    } else if (file) {
        rewind(file);
        json_t *header = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
        const char *version = qc_json_text(json_object_get(header, "identity"), "suite version");
        const json_t *time = json_object_get(header, "started");
        if (version) {
            *suite_version = (uint32_t)strtoul(version, NULL, 10);
            *started = time ? json_integer_value(time) : about.st_mtime;
        }
        json_decref(header);
    }
    if (file) {
        (void)fclose(file);
    }
    free(path);
    return good;
}

/* ---- The cases ---- */

/* `devices` are those of the header that the entry was written under. */
static bool replay_entry(const json_t *entry, const json_t *devices, qc_journal_sink *sink,
                         void *user, qc_error *error) {
    const json_t *device = json_object_get(entry, "device");
    /* A device that opened only on a later try has no identity there, so may have been any build.
     */
    if (!json_is_object(json_array_get(devices, (size_t)json_integer_value(device)))) {
        return true;
    }
    const json_t *result = json_object_get(entry, "result");
    const char *name = qc_json_text(entry, result ? "finish" : "start");
    qc_record record = qc_record_from_json(result);
    bool taken =
        !name || !json_is_integer(device) ||
        sink(user, (size_t)json_integer_value(device), name, result ? &record : NULL, error);
    qc_record_free(&record);
    return taken;
}

/* Gives the length of the whole lines, or -1. A last line without its newline was torn. */
static off_t replay(const char *path, const json_t *header, qc_journal_sink *sink, void *user,
                    qc_error *error) {
    FILE *file = fopen(path, "re");
    if (!file) {
        qc_error_set(error, "%s", strerror(errno));
        return errno == ENOENT ? 0 : -1;
    }
    char *line = NULL;
    size_t capacity = 0;
    off_t whole = 0;
    json_t *devices = NULL;
    for (ssize_t bytes = 0;
         whole >= 0 && (bytes = getline(&line, &capacity, file)) > 0 && line[bytes - 1] == '\n';) {
        json_t *entry = json_loadb(line, (size_t)bytes, 0, NULL);
        const bool is_header = whole == 0 || json_object_get(entry, "journal");
        bool taken = is_header ? check_header(entry, header, error)
                               : replay_entry(entry, devices, sink, user, error);
        if (is_header) {
            json_decref(devices);
            devices = json_incref(json_object_get(json_object_get(entry, "identity"), "devices"));
        }
        whole = taken ? whole + bytes : -1;
        json_decref(entry);
    }
    if (ferror(file)) {
        qc_error_set(error, "%s", strerror(errno));
        whole = -1;
    }
    json_decref(devices);
    free(line);
    (void)fclose(file);
    return whole;
}

qc_journal *qc_journal_open(const char *folder, const qc_journal_header *header,
                            qc_journal_sink *sink, void *user, qc_error *error) {
    qc_journal *journal = qc_allocate(1, sizeof *journal);
    *journal = (qc_journal){.path = qc_format("%s/%s", folder, QC_JOURNAL_NAME), .descriptor = -1};
    json_t *first_line = header_json(header);
    off_t kept = sink ? replay(journal->path, first_line, sink, user, error) : 0;
    bool good =
        kept >= 0 || qc_error_set(error, "cannot resume from %s: %s", journal->path, error->text);
    if (good) {
        journal->descriptor = open(journal->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        journal->synced_at = qc_now();
        good = journal->descriptor >= 0 && ftruncate(journal->descriptor, kept) == 0
                   ? append(journal, json_incref(first_line), error)
                   : fail_to_write(journal, error);
    }
    json_decref(first_line);
    if (!good) {
        qc_journal_close(journal);
    }
    return good ? journal : NULL;
}

bool qc_journal_start(qc_journal *journal, size_t device, const char *name, qc_error *error) {
    return append(journal, json_pack("{s:I, s:s}", "device", (json_int_t)device, "start", name),
                  error);
}

bool qc_journal_finish(qc_journal *journal, size_t device, const char *name,
                       const qc_record *record, qc_error *error) {
    return append(journal,
                  json_pack("{s:I, s:s, s:o}", "device", (json_int_t)device, "finish", name,
                            "result", qc_record_to_json(record)),
                  error);
}

void qc_journal_close(qc_journal *journal) {
    if (journal) {
        close(journal->descriptor);
        free(journal->path);
        free(journal);
    }
}
