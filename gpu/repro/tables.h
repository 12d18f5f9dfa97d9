/* A job as the C tables that replay.c reads. */
#ifndef QC_GPU_REPRO_TABLES_H
#define QC_GPU_REPRO_TABLES_H

#include "gpu/repro/contents.h"

/* The features' names with commas between them, or "none". */
void qc_print_features(FILE *out, qc_features features);

void qc_print_tables(FILE *out, const qc_repro *repro);

#endif
