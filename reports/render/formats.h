/* The writers behind qc_report_publish, and the words that they share. */
#ifndef QC_REPORTS_RENDER_FORMATS_H
#define QC_REPORTS_RENDER_FORMATS_H

#include "reports/results/report.h"
#include "reports/results/table.h"

/* Each is a qc_file_writer. JUnit's content is a qc_results, and the others' a qc_report. */
bool qc_write_junit(FILE *file, const void *content);
bool qc_write_markdown(FILE *file, const void *content);
bool qc_write_html(FILE *file, const void *content);

void qc_print_summary(FILE *terminal, const qc_report *report);

/* These give new strings. */

/* "llvmpipe (LLVM 15.0.6, 256 bits), llvmpipe 22.3.6 [label]" */
char *qc_describe_device(const qc_results *results);

/* "1,190 Pass, 13 Skip" */
char *qc_describe_counts(const qc_results *results);

/* The program as the user called it, quoted for the shell. */
char *qc_describe_program(const qc_results *results);

/* The options that put a case on this very device with this very data, each after a space. */
char *qc_describe_options(const qc_results *results);

/* `verb` is run, dump or shrink. It writes to a folder of its own, and so spares the report. */
char *qc_describe_command(const qc_results *results, const char *verb, const char *name);

/* Whether the case is one of the reasons why the gate fails. */
bool qc_case_fails_gate(const qc_results *results, const qc_case *item);

#endif
