/* A case's tensors, as files for NumPy. */
#ifndef QC_HARNESS_WORKER_DUMP_H
#define QC_HARNESS_WORKER_DUMP_H

#include "harness/judge/trial.h"

#define QC_PROGRAM_FILE "program.txt"
#define QC_ANSWERS_FILE "answers.txt"

/* For a case that is a program: its text, and its inputs and answers. `actual` is the output
 * tensor's values after a run, or NULL. */
bool qc_dump_program(const qc_spec *spec, const void *actual, const char *folder, qc_error *error);

/* After a run: NAME.npy for each of the trial's arrays, output.bin, and its parameters as
 * case.json, which the supervisor completes; and the files of a program. */
bool qc_dump_write(qc_trial *trial, const qc_spec *spec, const char *folder, qc_error *error);

#endif
