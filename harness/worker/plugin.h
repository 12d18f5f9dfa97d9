/* A backend in a shared library, brought up to this release's structs. */
#ifndef QC_HARNESS_WORKER_PLUGIN_H
#define QC_HARNESS_WORKER_PLUGIN_H

#include "qconform/backend.h"
#include "util/error.h"

#define QC_MAX_KERNELS 1024

typedef struct qc_plugin qc_plugin;

/* After qc_isolation_begin. */
qc_plugin *qc_plugin_load(const char *library, qc_error *error);
const qc_backend *qc_plugin_backend(const qc_plugin *plugin);

/* The plug-in's own pointer for a kernel of that backend, whose catalogue holds copies. */
const qc_kernel *qc_plugin_kernel(const qc_kernel *copy);

/* Of the library's file. */
uint64_t qc_plugin_hash(const qc_plugin *plugin);

void qc_plugin_free(qc_plugin *plugin);

/* Copies a struct that starts with its struct_size. What the writer did not have becomes zero. */
void qc_struct_read(void *to, size_t size, const void *from);

#endif
