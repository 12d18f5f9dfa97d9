/* Signals that reach the supervisor. */
#ifndef QC_HARNESS_OS_SIGNALS_H
#define QC_HARNESS_OS_SIGNALS_H

/* Makes a limit on the size of files an error like a full disk. */
void qc_signals_prepare(void);

/* From now on Ctrl-C, SIGTERM and their like end a run in good order, and a closed standard output
 * does not end it at all. Only a second Ctrl-C, a while after the first, ends it at once. */
void qc_interrupt_catch(void);

/* NULL, or what happened to the run, as in "the run was interrupted". */
const char *qc_interruption(void);

#endif
