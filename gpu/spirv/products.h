/* The integer dot products and the matrix products that a module asks for. */
#ifndef QC_GPU_SPIRV_PRODUCTS_H
#define QC_GPU_SPIRV_PRODUCTS_H

#include "util/strings.h"

#include <stdint.h>

/* Adds each form once: "cooperativeMatrix", or the name of the Vulkan property that says whether it
 * is accelerated, such as "integerDotProduct4x8BitPackedSigned", without that last word. */
void qc_spirv_list_products(const uint32_t *code, size_t words, qc_strings *forms);

#endif
