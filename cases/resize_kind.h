/* The suites' cases for kernels that can be resized. */
#ifndef QC_CASES_RESIZE_KIND_H
#define QC_CASES_RESIZE_KIND_H

#include "cases/generator.h"

/* For every op: it takes small cases of the op's first kind, and gives them other shapes. */
extern const qc_generator_kind qc_resize_kind;

#endif
