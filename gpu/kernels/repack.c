#include "gpu/kernels/rows.h"

const qc_kernel_row qc_repack_rows[] = {{.plan = NULL}};
