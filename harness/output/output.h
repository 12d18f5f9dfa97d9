/* A command's output folder. Only files that a command of ours wrote are ever replaced there, and
 * only once all of the new ones are whole. A command that is killed leaves the old set or the new
 * one; where it was between the two, the next command finishes its work. */
#ifndef QC_HARNESS_OUTPUT_OUTPUT_H
#define QC_HARNESS_OUTPUT_OUTPUT_H

#include "harness/output/ledger.h"

typedef struct qc_output qc_output;

/* Makes the folder if need be, and locks it until the program ends. */
qc_output *qc_output_open(const char *folder, qc_output_kind kind, qc_error *error);

/* Discards what was staged and not committed. */
void qc_output_close(qc_output *output);

/* As the user gave it. */
const char *qc_output_folder(const qc_output *output);

/* Whether it holds any file that is not ours. */
bool qc_output_is_shared(const qc_output *output);

/* Refuses a name under which there is a file that is not ours. A commit checks again. */
bool qc_output_check(const qc_output *output, const char *name, qc_error *error);

/* The same for all that is staged. */
bool qc_output_check_staged(const qc_output *output, qc_error *error);

/* An empty folder for the new files. Its path is absolute. NULL where it cannot be made. */
const char *qc_output_stage(qc_output *output, qc_error *error);

/* Puts the staged files in place of the earlier ones. An earlier reproducer is not removed, but
 * moved to a folder of its own. */
bool qc_output_commit(qc_output *output, qc_error *error);

/* ---- Reports ---- */

/* The command reads these files, so they are not withdrawn. */
void qc_output_add_inputs(qc_output *output, const qc_strings *paths);

/* When a run starts: marks the folder as unfinished, and moves the earlier reports out of sight, so
 * that a run which is killed leaves no verdict. A commit removes them. */
bool qc_output_withdraw(qc_output *output, qc_error *error);

/* Takes away one file of ours that is no report. `name` must last as long as the output. */
bool qc_output_discard(qc_output *output, const char *name, qc_error *error);

/* Undoes both, for a run that was refused. */
void qc_output_restore(qc_output *output);

/* A new string: where to read the run that `--against path` means. For a path in this folder that
 * is the reference, if one is kept, or else the earlier run; NULL if there is neither. */
char *qc_output_resolve_reference(qc_output *output, const char *path, qc_error *error);

/* Before a commit whose gate fails: a run that was resolved in this folder stays the reference. */
bool qc_output_keep_reference(qc_output *output, qc_error *error);

/* Before a commit that is no new run: a reference that is kept stays. */
void qc_output_spare_reference(qc_output *output);

/* Before the commit of a run that ended early: --resume needs the inputs as they were. */
bool qc_output_keep_inputs(qc_output *output, qc_error *error);

#endif
