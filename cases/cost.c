/* What a case takes, and the limits on that. */
#include "cases/op.h"
#include "ref/accumulate.h"

#define MAX_BYTES 0x1p32
#define MAX_MULTIPLY_ADDS 0x1p42

/* Rough rates of one core on a software driver. They only balance shards and estimate time left. */
#define SECONDS_A_STAGE 1e-3
#define SECONDS_A_BYTE 1e-8
#define SECONDS_A_MULTIPLY_ADD 1e-9
#define SECONDS_A_CONV_PIPELINE 0.3
#define SECONDS_A_SIMPLE_PIPELINE 0.03

static size_t depth_of(const qc_stage *stage) {
    return (size_t)stage->weights->c * stage->weights->h * stage->weights->w;
}

/* A kernel pays for whole tiles, however little of them a thin shape fills. */
static double padded_multiply_adds(const qc_kernel *kernel, const qc_stage *stage) {
    const qc_tensor *output = stage->output;
    return (double)output->n * output->h * (double)qc_round_up(output->w, 4) *
           (double)qc_round_up(output->c, qc_tile_edge(kernel->tile_channels)) *
           (double)qc_round_up(depth_of(stage), qc_tile_edge(kernel->tile_depth));
}

qc_cost qc_spec_cost(const qc_spec *spec) {
    qc_case built;
    qc_case_build(&built, spec);
    qc_cost cost = {0};
    for (uint32_t index = 0; index < built.tensor_count; index++) {
        const qc_tensor *tensor = &built.tensors[index];
        cost.bytes += tensor->role == QC_ROLE_SCRATCH ? 0 : (double)tensor->bytes;
    }
    cost.seconds = built.stage_count * SECONDS_A_STAGE + cost.bytes * SECONDS_A_BYTE;
    for (const qc_stage *stage = built.stages; stage < built.stages + built.stage_count; stage++) {
        if (stage->weights) {
            cost.multiply_adds +=
                (double)qc_tensor_elements(stage->output) * (double)depth_of(stage);
            cost.seconds += padded_multiply_adds(spec->kernel, stage) * SECONDS_A_MULTIPLY_ADD;
        }
    }
    cost.pipeline_seconds =
        cost.multiply_adds > 0 ? SECONDS_A_CONV_PIPELINE : SECONDS_A_SIMPLE_PIPELINE;
    return cost;
}

/* In doubles, and before anything is built, since the sizes may overflow every integer type. */
static double largest_tensor(const qc_shape *shape) {
    const double outputs = (double)shape->batch * shape->height.output * shape->width.output;
    const double taps = (double)shape->height.taps * shape->width.taps;
    const double sizes[] = {
        (double)shape->batch * shape->input_channels * shape->height.input * shape->width.input,
        outputs * (shape->output_channels ? shape->output_channels : shape->input_channels * taps),
        shape->output_channels * taps * shape->input_channels / (shape->groups ? shape->groups : 1),
    };
    const double larger = sizes[0] > sizes[1] ? sizes[0] : sizes[1];
    return larger > sizes[2] ? larger : sizes[2];
}

static bool within(double amount, double limit, const char *what, qc_message *message) {
    if (amount > limit) {
        qc_message_set(message, "%.6g %s is past the limit of %.0f", amount, what, limit);
    }
    return amount <= limit;
}

bool qc_spec_within_limits(const qc_spec *spec, qc_message *message) {
    if (!within(largest_tensor(&spec->shape), QC_MAX_SIZE, "elements in one tensor", message)) {
        return false;
    }
    qc_case built;
    qc_case_build(&built, spec);
    for (uint32_t index = 0; index < built.stage_count; index++) {
        if (built.stages[index].weights &&
            !within((double)depth_of(&built.stages[index]), QC_MAX_DEPTH,
                    "products in one output, which could overflow int32,", message)) {
            return false;
        }
    }
    const qc_cost cost = qc_spec_cost(spec);
    return within(cost.bytes, MAX_BYTES, "bytes of tensors", message) &&
           within(cost.multiply_adds, MAX_MULTIPLY_ADDS, "multiply-adds", message);
}

uint64_t qc_spec_pipeline_key(const qc_spec *spec) {
    const qc_kernel *kernel = spec->kernel;
    const uint64_t parts[] = {kernel->op,
                              spec->input_layout,
                              spec->input_b_layout,
                              spec->output_layout,
                              qc_spec_has(spec, QC_OPTION_F16),
                              spec->op->pipeline_variant ? spec->op->pipeline_variant(spec) : 0};
    uint64_t key = qc_hash_text(0, kernel->pipeline_key ? kernel->pipeline_key : kernel->name);
    for (size_t index = 0; index < sizeof parts / sizeof *parts; index++) {
        key = qc_hash_number(key, parts[index]);
    }
    return key;
}
