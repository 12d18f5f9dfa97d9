/* What comes back for a task. */
#ifndef QC_HARNESS_PROTOCOL_REPLY_H
#define QC_HARNESS_PROTOCOL_REPLY_H

#include "qconform/backend.h"
#include "reports/results/identity.h"
#include "reports/results/record.h"
#include "util/error.h"

/* Why a task failed, where that says nothing about the backend. */
typedef enum qc_trouble {
    QC_TROUBLE_NONE,
    QC_TROUBLE_REFUSED,     /* the user's mistake, such as a bad option */
    QC_TROUBLE_MEMORY,      /* an allocation failed, or the system killed the worker */
    QC_TROUBLE_ENVIRONMENT, /* a limit on the process, a signal from outside, or our own slowness */
    QC_TROUBLE_OWN_CRASH,   /* the worker died while no call into the backend was under way */
    QC_TROUBLE_COUNT
} qc_trouble;

/* A phase, or work on the device, for --trace. */
typedef struct qc_span {
    char *name;
    double start, seconds; /* on qc_now's clock */
    bool on_device;
} qc_span;

/* It owns all that it points to. */
typedef struct qc_reply {
    qc_record record; /* a Pass for a first task that went well */
    qc_trouble trouble;
    uint64_t resident_bytes; /* what the worker holds between cases */
    uint32_t near_limits;    /* as in qc_activity; the supervisor fills it in */
    qc_span *spans;
    size_t span_count;

    char *backend_name, *backend_version;
    qc_catalogue *catalogue; /* from qc_catalogue_copy */
    uint32_t interface_version;
    bool has_takes;

    char *redrawn; /* the name of a case that the backend takes, or NULL where there is none */

    uint64_t modules_hash; /* for a task with a fault: qc_builtin_modules_hash */

    qc_identity *devices;
    size_t device_count;
    uint64_t heap_bytes;
    /* The paths of the libraries that came with the backend and its device; and of those among them
     * that are Vulkan drivers. */
    qc_strings libraries, drivers;
} qc_reply;

/* A reply with the status Missing. */
qc_reply qc_reply_troubled(qc_trouble trouble, const char *reason);

void qc_reply_add_span(qc_reply *reply, const char *name, double start, double seconds,
                       bool on_device);

/* Takes the identity over. */
void qc_reply_add_device(qc_reply *reply, qc_identity device);

/* Whether the worker is gone, or must not be used again. */
bool qc_reply_ends_worker(const qc_reply *reply);

/* Leaves zeros. */
void qc_reply_free(qc_reply *reply);

/* One block to free, with the kernels and their strings. */
qc_catalogue *qc_catalogue_copy(const qc_catalogue *catalogue);

/* Fills `text` with the preface, the reason, and the end of the worker's output if it has any. */
void qc_record_explain(const qc_record *record, const char *preface, qc_error *text);

#endif
