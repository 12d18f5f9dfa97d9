/* SPIR-V's opcodes and enumerants, from Khronos's SPIRV-Headers. Older releases lack those of
 * cooperative matrices, so name these only under `#if QC_COOPERATIVE_MATRIX`. */
#ifndef QC_GPU_SPIRV_NUMBERS_H
#define QC_GPU_SPIRV_NUMBERS_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

/* A module's header. */
enum {
    QC_SPIRV_MAGIC_WORD,
    QC_SPIRV_VERSION_WORD,
    QC_SPIRV_GENERATOR_WORD,
    QC_SPIRV_BOUND_WORD,
    QC_SPIRV_SCHEMA_WORD,
    QC_SPIRV_HEADER_WORDS
};

#endif
