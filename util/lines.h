/* The one reader of the text files that users write. */
#ifndef QC_UTIL_LINES_H
#define QC_UTIL_LINES_H

#include "util/error.h"

#define QC_LIST_MAX_LINE_BYTES 65536
#define QC_LIST_MAX_LINES 5000000
#define QC_LIST_MAX_BYTES (512L << 20)

typedef struct qc_line {
    const char *path;
    unsigned number; /* from 1 */
    char *text;      /* never empty; the sink may change it, and must not keep it */
} qc_line;

/* To stop, fill the error with the cause and return false. The reader puts "path:line: " first. */
typedef bool qc_line_sink(void *user, qc_line *line, qc_error *error);

/* Lines that end in LF, CRLF, CR or nothing, without a BOM or the blanks around them. Empty lines
 * and those that start with # are left out. Refuses NUL bytes (UTF-16), and files past the limits.
 * Pipes work, and a sink may read another file. */
bool qc_lines_read(const char *path, qc_line_sink *sink, void *user, qc_error *error);

#endif
