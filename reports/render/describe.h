/* The words and commands that several reports share. Each function gives a new string. */
#ifndef QC_REPORTS_RENDER_DESCRIBE_H
#define QC_REPORTS_RENDER_DESCRIBE_H

#include "reports/results/results.h"

/* "llvmpipe (LLVM 15.0.6, 256 bits), llvmpipe 22.3.6 [label]" */
char *qc_describe_device(const qc_header *header);

/* "1,190 Pass, 13 Skip" */
char *qc_describe_counts(const qc_results *results);

/* "Fail", or against an earlier run "Fail (regression, was Pass)". */
char *qc_describe_status(const qc_row *row);

/* The run's command line, and the program as the user called it, quoted for the shell. */
char *qc_describe_command_line(const qc_header *header);
char *qc_describe_program(const qc_header *header);

/* The options that put a case on this very device with this very data, each after a space. */
char *qc_describe_options(const qc_header *header);

/* The run's --data options in the same way, for the cases whose values they give. */
char *qc_describe_data(const qc_header *header);

/* `verb` is run, dump or shrink. It writes to a folder of its own, and so spares the report. */
char *qc_describe_command(const qc_header *header, const char *verb, const char *name);

#endif
