/* The text of repro.c. */
#ifndef QC_GPU_REPRO_SOURCE_H
#define QC_GPU_REPRO_SOURCE_H

#include "gpu/repro/contents.h"

/* replay.c without the parts that the job has no use for, and then the job. */
void qc_print_source(FILE *out, const qc_repro *repro);

#endif
