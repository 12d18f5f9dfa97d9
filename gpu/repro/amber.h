/* A job as an AmberScript, the form in which a test enters the Vulkan CTS. */
#ifndef QC_GPU_REPRO_AMBER_H
#define QC_GPU_REPRO_AMBER_H

#include "gpu/repro/contents.h"

#define QC_AMBER_FILE "repro.amber"

/* Prints the script, taking the modules' disassembly from the folder, and tells the bug report how
 * to run it. Where Amber cannot express the job, it tells the report why, and returns false. */
bool qc_print_amber(FILE *out, FILE *report, const qc_repro *repro, const char *folder);

#endif
