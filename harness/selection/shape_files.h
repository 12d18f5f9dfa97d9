/* Files of conv shapes in benchdnn's notation. */
#ifndef QC_HARNESS_SELECTION_SHAPE_FILES_H
#define QC_HARNESS_SELECTION_SHAPE_FILES_H

#include "cases/shape.h"

#define QC_MAX_INCLUDE_DEPTH 16
#define QC_MAX_INCLUDES 10000
#define QC_MAX_SHAPE_TOKENS 1000000

/* `layer` is the shape's name, or "". To stop, fill the error with the cause and return false. */
typedef bool qc_shape_sink(void *user, const qc_shape *shape, const char *layer, qc_error *error);

/* Reads a file and its `--batch` includes to the end, and only then gives the shapes to the sink. A
 * `batch` other than 0 replaces each shape's own. What it leaves out, it notes on standard error.
 */
bool qc_shapes_read(const char *path, int32_t batch, qc_shape_sink *sink, void *user,
                    qc_error *error);

#endif
