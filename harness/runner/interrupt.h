/* Ctrl-C and its like end a run in good order. A second one ends the program at once. */
#ifndef QC_HARNESS_RUNNER_INTERRUPT_H
#define QC_HARNESS_RUNNER_INTERRUPT_H

#include <stdbool.h>

void qc_interrupt_catch(void);
bool qc_interrupted(void);

#endif
