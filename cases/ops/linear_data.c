#include "cases/ops/linear_data.h"

#include "cases/ops/conv_data.h"
#include "cases/ops/float_sums.h"
#include "ref/columns.h"
#include "ref/matrices.h"
#include "util/memory.h"

#include <string.h>

/* With an image of one pixel for each row, a 1x1 conv has the same values in the same order. */
static void fill_as_conv(qc_case *built, qc_stage *stage, qc_random *random) {
    qc_tensor *const tensors[] = {qc_case_writable(built, stage->input),
                                  qc_case_writable(built, stage->output),
                                  qc_case_writable(built, stage->weights)};
    qc_tensor matrices[QC_COUNT(tensors)];
    for (size_t index = 0; index < QC_COUNT(tensors); index++) {
        qc_tensor *tensor = tensors[index];
        matrices[index] = *tensor;
        tensor->n = tensor == stage->weights ? tensor->h : tensor->n * tensor->h;
        tensor->c = tensor->w;
        tensor->h = tensor->w = 1;
    }
    qc_conv_fill(built, stage, random);
    for (size_t index = 0; index < QC_COUNT(tensors); index++) {
        tensors[index]->n = matrices[index].n;
        tensors[index]->c = matrices[index].c;
        tensors[index]->h = matrices[index].h;
        tensors[index]->w = matrices[index].w;
    }
}

/* A shuffle keeps each group's sum, and a kernel that corrects for the input's zero point with the
 * first matrix's sums would pass. So one code moves by a step: toward its zero point, where it can
 * make no accumulator overflow. */
static void change_sum(const qc_stage *stage, uint8_t *codes, size_t first, size_t end,
                       double zero_point) {
    const int32_t least =
        qc_weight_least(stage->schemes) + ((stage->schemes & QC_SCHEME_SYMMETRIC_WEIGHTS) != 0);
    for (size_t k = first; k < end; k++) {
        const int32_t code = qc_weight_code(stage->schemes, codes, k);
        const int32_t moved = code + (code < zero_point) - (code > zero_point);
        if (moved != code && moved >= least) {
            qc_weight_code_set(stage->schemes, codes, k, moved);
            return;
        }
    }
}

/* The later matrices are the first, shuffled within each group, so all that was fitted to the first
 * suits them too. */
static void shuffle_batch(const qc_case *built, const qc_stage *stage, qc_random *random) {
    const qc_tensor *weights = stage->weights;
    const size_t depth = stage->input->w;
    const size_t group = qc_weight_group_size(stage);
    uint8_t *first = built->values[weights->index];
    for (size_t row = weights->h; row < (size_t)weights->n * weights->h; row++) {
        uint8_t *codes = first + row * weights->w;
        memcpy(codes, first + row % weights->h * weights->w, weights->w);
        for (size_t k = 0; k < depth; k++) {
            const size_t other = k - qc_random_bits(random) % (k % group + 1);
            const int32_t code = qc_weight_code(stage->schemes, codes, k);
            qc_weight_code_set(stage->schemes, codes, k,
                               qc_weight_code(stage->schemes, codes, other));
            qc_weight_code_set(stage->schemes, codes, other, code);
        }
        for (size_t k = 0; k < depth; k += group) {
            change_sum(stage, codes, k, qc_least(k + group, depth),
                       qc_weight_quantization(stage, built->values, row % weights->h, k / group)
                           .zero_point);
        }
    }
}

void qc_linear_fill(qc_case *built, qc_stage *stage, qc_random *random) {
    if (stage->schemes & QC_FLOAT_SUMS) {
        qc_float_sums_fill(built, stage, random);
    } else {
        fill_as_conv(built, stage, random);
    }
    shuffle_batch(built, stage, random);
}
