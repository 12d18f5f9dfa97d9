/* The user's own Python, in a process of its own, running the package in qconform/.
 *
 * It is not linked or loaded, so qconform builds and runs without it, any version or environment
 * will do, and its libraries cannot clash with ours. The package's text is part of the program. */
#ifndef QC_HARNESS_PYTHON_INTERPRETER_H
#define QC_HARNESS_PYTHON_INTERPRETER_H

#include "harness/os/child.h"
#include "qconform/backend.h"
#include "util/json.h"

/* Start from zeros. */
typedef struct qc_python {
    qc_child child;
    const qc_observer *observer; /* gets what the Python code tells its own; may be NULL */
    qc_message death;            /* why it no longer runs */
} qc_python;

/* Starts $QCONFORM_PYTHON, or else python3, to answer calls with the functions of that module. */
bool qc_python_start(qc_python *python, const char *module, qc_error *error);

/* Takes the array of arguments over. With QC_OK, `*result` is a new value; `result` may be NULL. */
qc_outcome qc_python_call(qc_python *python, const char *function, json_t *arguments,
                          json_t **result, qc_message *message);

void qc_python_end(qc_python *python);

/* An argument that arrives as a string with these very bytes, whether or not they are UTF-8. */
json_t *qc_python_path(const char *path);

#endif
