#include "gpu/kernels/linear/constants.h"

#include "gpu/kernels/tiling.h"

#include <string.h>

#define QUAD_WEIGHTS 16

typedef struct packer {
    const qc_stage *stage;
    qc_packing packing;
    qc_row_problem *problem;
    bool has_nibbles;
    int32_t sign_bit;   /* of a code as it is given, or 0 */
    int32_t code_shift; /* from that code to the packed one */
    size_t fours;       /* of outputs, in one matrix */
    size_t filter_words;
    char *buffer;
} packer;

static bool has_float_input(const qc_stage *stage) {
    return (stage->schemes & QC_FLOAT_INPUT_SCHEMES) != 0;
}

static packer packer_of(const qc_stage *stage, qc_packing packing, qc_row_problem *problem) {
    const bool has_nibbles = problem->push.has_nibbles;
    const bool is_signed = !(stage->schemes & (QC_SCHEME_UINT4_WEIGHTS | QC_SCHEME_UINT8_WEIGHTS));
    const int32_t half = has_nibbles ? 8 : 128;
    const int32_t given_least = is_signed ? -half : 0;
    const int32_t packed_least = has_nibbles || has_float_input(stage) ? 0 : -half;
    const bool as_given = packing.order == QC_WEIGHTS_AS_GIVEN;
    const size_t quads =
        as_given ? 0
                 : qc_round_up(qc_divide_up(stage->input->w, QUAD_WEIGHTS), packing.quad_multiple);
    problem->push.depth_quads = quads;
    return (packer){.stage = stage,
                    .packing = packing,
                    .problem = problem,
                    .has_nibbles = has_nibbles,
                    .sign_bit = -given_least,
                    .code_shift = as_given ? 0 : packed_least - given_least,
                    .fours = qc_divide_up(stage->output->w, 4),
                    .filter_words = quads * (has_nibbles ? 2 : 4)};
}

/* Gives each table its start, and returns the size of the buffer. */
static size_t lay_out(const packer *self) {
    const qc_stage *stage = self->stage;
    qc_row_problem *problem = self->problem;
    const size_t filter_fours = stage->weights->n * self->fours;
    const size_t entries = self->fours * problem->push.groups;
    const size_t scale_quads = problem->push.scales_are_half ? (entries + 1) / 2 : entries;
    const struct {
        int32_t *start;
        size_t quads;
    } tables[] = {{&problem->push.scales_start, scale_quads},
                  {&problem->push.offsets_start, stage->weight_offsets ? scale_quads : 0},
                  {&problem->push.zero_points_start, stage->weight_zero_points ? entries : 0},
                  {&problem->push.sums_start,
                   has_float_input(stage) ? 0 : filter_fours * problem->push.blocks},
                  {&problem->push.biases_start, self->fours}};
    const size_t spare_fours = self->packing.spare_filters / 4;
    size_t end = (filter_fours + spare_fours) * self->filter_words;
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        *tables[i].start = tables[i].quads ? (int32_t)end : -1;
        end += tables[i].quads;
    }
    return (end + spare_fours) * QC_QUAD_BYTES;
}

static void *table_at(const packer *self, int32_t start) {
    return self->buffer + (size_t)start * QC_QUAD_BYTES;
}

/* A table has an entry of four values for each four outputs and each column. */
static size_t place_of(size_t output, size_t columns, size_t column) {
    return (output / 4 * columns + column) * 4 + output % 4;
}

static int32_t packed_code(const packer *self, const uint8_t *given, size_t k) {
    const bool is_high = k % 2 != self->problem->push.high_nibble_first;
    const int32_t bits = self->has_nibbles ? given[k / 2] >> (is_high ? 4 : 0) & 15 : given[k];
    return (bits ^ self->sign_bit) - self->sign_bit + self->code_shift;
}

static void pack_filter(const packer *self, const uint8_t *given, size_t filter) {
    const qc_row_problem *problem = self->problem;
    const size_t word_step =
        self->packing.order == QC_WEIGHTS_INTERLEAVED ? self->packing.interleaved_filters : 1;
    uint32_t *words = table_at(self, 0);
    words += filter / word_step * word_step * self->filter_words + filter % word_step;
    int32_t *sums = problem->push.sums_start < 0 ? NULL : table_at(self, problem->push.sums_start);
    const size_t blocks = problem->push.blocks;
    for (size_t k = 0; k < problem->push.depth; k++) {
        const int32_t code = packed_code(self, given, k);
        const size_t word = self->has_nibbles ? k / 8 : k / 4;
        const size_t shift = k % 4 * 8 + (self->has_nibbles ? k & 4 : 0);
        words[word * word_step] |= (uint32_t)(uint8_t)code << shift;
        if (sums) {
            sums[place_of(filter, blocks, blocks > 1 ? k / QC_BLOCK_SIZE : 0)] += code;
        }
    }
}

static void pack_weights(const packer *self) {
    const qc_tensor *weights = self->stage->weights;
    for (size_t row = 0; row < (size_t)weights->n * weights->h; row++) {
        pack_filter(self, (const uint8_t *)weights->data + row * weights->w,
                    row / weights->h * self->fours * 4 + row % weights->h);
    }
}

static void copy_table(const packer *self, int32_t start, const qc_tensor *tensor, size_t columns) {
    const size_t size = tensor && tensor->type == QC_TYPE_F16 ? 2 : 4;
    for (size_t i = 0; tensor && i < self->stage->output->w * columns; i++) {
        memcpy((char *)table_at(self, start) + place_of(i / columns, columns, i % columns) * size,
               (const char *)tensor->data + i * size, size);
    }
}

static void shift_zero_points(const packer *self) {
    int32_t *zero_points = table_at(self, self->problem->push.zero_points_start);
    for (size_t i = 0; i < self->fours * 4 * self->problem->push.groups; i++) {
        zero_points[i] += self->code_shift;
    }
}

static void fold_scales(const packer *self) {
    const qc_stage *stage = self->stage;
    qc_row_problem *problem = self->problem;
    const double inverse_scale =
        problem->rest.target_type == QC_TYPE_I8 ? stage->output->inverse_scale : 1;
    const double input_scale = stage->input_scales ? 1 : stage->input->scale;
    float *scales = table_at(self, problem->push.scales_start);
    float *biases = table_at(self, problem->push.biases_start);
    for (size_t output = 0; output < stage->output->w; output++) {
        scales[output] = (float)(inverse_scale * input_scale * scales[output]);
        if (!problem->rest.has_whole_bias) {
            biases[output] = (float)(inverse_scale * biases[output]);
        }
    }
    problem->push.source_scale = 1;
}

qc_binding qc_constants_upload(qc_builder *builder, const qc_stage *stage, qc_packing packing,
                               qc_row_problem *problem) {
    packer self = packer_of(stage, packing, problem);
    const uint32_t depth = stage->input->w;
    const uint32_t group_size = stage->group_size ? stage->group_size : depth;
    const uint32_t groups = qc_divide_up(depth, group_size);
    problem->push.groups = groups;
    problem->push.group_blocks = qc_divide_up(group_size, QC_BLOCK_SIZE);
    problem->push.scales_are_half = stage->weight_scales->type == QC_TYPE_F16;
    problem->push.weight_sign_bit = self.sign_bit;
    /* vector-columns takes this one from every code, and then corrects for a group's own. The
     * accepted range has no room for the error of a term that the problem lacks. */
    problem->push.weight_zero_point =
        (stage->weight_zero_points ? 0 : stage->weights->zero_point) + self.code_shift;

    const size_t bytes = lay_out(&self);
    self.buffer = qc_job_allocate(builder->job, bytes);
    if (packing.order != QC_WEIGHTS_AS_GIVEN) {
        pack_weights(&self);
    }
    copy_table(&self, problem->push.scales_start, stage->weight_scales, groups);
    copy_table(&self, problem->push.offsets_start, stage->weight_offsets, groups);
    copy_table(&self, problem->push.zero_points_start, stage->weight_zero_points, groups);
    copy_table(&self, problem->push.biases_start, stage->bias, 1);
    if (stage->weight_zero_points) {
        shift_zero_points(&self);
    }
    if (packing.folds_scales) {
        fold_scales(&self);
    }
    return qc_builder_upload_kept(builder, "weights and tables", self.buffer, bytes);
}
