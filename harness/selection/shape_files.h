/* Files of shapes in benchdnn's notation. */
#ifndef QC_HARNESS_SELECTION_SHAPE_FILES_H
#define QC_HARNESS_SELECTION_SHAPE_FILES_H

#include "cases/suites.h"

#define QC_MAX_INCLUDE_DEPTH 16
#define QC_MAX_INCLUDES 10000
#define QC_MAX_SHAPE_TOKENS 1000000

/* `layer` is the shape's name, or "". Unless it is selected, fill the error with the cause. */
typedef qc_shape_fate qc_shape_sink(void *user, const qc_user_shape *listed, const char *layer,
                                    qc_error *error);

/* Reads a file and its `--batch` includes to the end, and only then gives the shapes to the sink.
 * `kind` is that of --shapes-as, or NULL. A `batch` other than 0 replaces each shape's own. What it
 * leaves out, it notes on standard error. */
bool qc_shapes_read(const char *path, const char *kind, int32_t batch, qc_shape_sink *sink,
                    void *user, qc_error *error);

#endif
