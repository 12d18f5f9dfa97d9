/* A backend in a Python file, behind the interface of one in C. */
#ifndef QC_HARNESS_PYTHON_BACKEND_H
#define QC_HARNESS_PYTHON_BACKEND_H

#include "qconform/backend.h"
#include "util/error.h"

bool qc_is_python_backend(const char *path);

/* One at a time. NULL where it cannot be loaded. */
const qc_backend *qc_python_backend_load(const char *path, qc_error *error);

/* Does nothing where none is loaded. */
void qc_python_backend_unload(void);

#endif
