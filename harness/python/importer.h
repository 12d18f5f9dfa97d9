/* Reading a model, which the Python package `onnx` does. */
#ifndef QC_HARNESS_PYTHON_IMPORTER_H
#define QC_HARNESS_PYTHON_IMPORTER_H

#include "util/error.h"

/* It has either the name of its folder, or the reason why it has none. */
typedef struct qc_imported_node {
    const char *name, *op, *folder, *reason;
} qc_imported_node;

typedef void qc_node_sink(void *user, const qc_imported_node *node);

/* Writes the layers' folders into one that exists, and then tells of each layer in order. */
bool qc_import_model(const char *model, const char *folder, qc_node_sink *sink, void *user,
                     qc_error *error);

#endif
