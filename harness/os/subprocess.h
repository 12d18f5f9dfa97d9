/* Running another program to its end. */
#ifndef QC_HARNESS_OS_SUBPROCESS_H
#define QC_HARNESS_OS_SUBPROCESS_H

/* The exit code of a program that is not installed, as in a shell. */
#define QC_SUBPROCESS_NOT_FOUND 127

/* Looks for the first word on the PATH, and waits for it. Gives its exit code, or -1 if a signal
 * ended it. `output` gets a new string: the end of what it wrote to its two streams. */
int qc_subprocess_run(const char *const *words, char **output);

#endif
