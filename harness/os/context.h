/* What a library can change for its whole process or thread, and qconform's results depend on: the
 * floating-point modes, the locale, the working directory and the file mode mask. qconform and the
 * backend each keep their own. */
#ifndef QC_HARNESS_OS_CONTEXT_H
#define QC_HARNESS_OS_CONTEXT_H

/* Once, first in main. */
void qc_context_prepare(void);

/* Around each call into a backend. A child that the backend forked, and that returns from the
 * call too, ends in the second. */
void qc_context_to_backend(void);
void qc_context_from_backend(void);

/* With a backend in the supervisor's own process: until qc_context_allow_exit, a call of exit() is
 * reported, and gives exit code 1. */
void qc_context_forbid_exit(void);
void qc_context_allow_exit(void);

#endif
