#ifndef QC_UTIL_CLOCK_H
#define QC_UTIL_CLOCK_H

/* Seconds on a clock that all processes share, and that never goes back. */
double qc_now(void);

#endif
