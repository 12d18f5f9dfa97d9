#ifndef QC_HARNESS_OS_TERMINAL_H
#define QC_HARNESS_OS_TERMINAL_H

/* The columns of the terminal that standard error goes to, or 0 if it goes elsewhere. */
int qc_terminal_width(void);

#endif
