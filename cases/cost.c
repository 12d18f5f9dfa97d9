#include "cases/cost.h"

#include "cases/case.h"
#include "cases/op.h"
#include "cases/resize.h"
#include "ref/accumulate.h"
#include "util/memory.h"

#include <math.h>

/* The judge's own state, and the alignment of its buffers. */
#define FIXED_HOST_BYTES 32768

#define MAX_BYTES 0x1p32
#define MAX_MULTIPLY_ADDS 0x1p42

/* Rough rates of one core on a software driver. They only balance shards and estimate time left. */
#define SECONDS_A_STAGE 1e-3
#define SECONDS_A_BYTE 1e-8
#define SECONDS_A_MULTIPLY_ADD 1e-9
#define SECONDS_A_CONV_PIPELINE 0.3
#define SECONDS_A_SIMPLE_PIPELINE 0.03

/* A chain's stage may have no kernel; such a case never runs. */
static qc_work work_of(const qc_stage *stage) {
    const qc_case_op *op = stage->kernel ? qc_case_op_of(stage->kernel->op) : NULL;
    return op && op->work ? op->work(stage) : (qc_work){0};
}

/* What the judge allocates for a moment. It predicts a chain's later stage again from its real
 * inputs. To explain a wrong output, it compares the columns, and tries the other tie rule. */
static double judging_bytes(const qc_stage *stage, bool is_later) {
    const bool quantizes = qc_stage_quantizes(stage);
    const double reference = quantizes || is_later ? (double)qc_ref_scratch_bytes(stage) : 0;
    const double ties = quantizes ? (double)qc_range_bytes(stage) : 0;
    return fmax(reference + ties, stage->columns ? 2 * (double)qc_values_bytes(stage->columns) : 0);
}

/* This follows values.c and harness/judge/, and tests/judge/memory_test.c holds it to them. */
static void count_memory(const qc_case *built, qc_cost *cost) {
    double always = FIXED_HOST_BYTES;
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        const qc_tensor *tensor = &built->tensors[index];
        cost->device_bytes += (double)qc_guarded_bytes(tensor);
        always += qc_case_owns_values(built, tensor) ? (double)qc_values_bytes(tensor) : 0;
    }
    double buffers = cost->device_bytes;
    double predicting = 0;
    double judging = 0;
    for (uint32_t index = 0; index < built->stage_count; index++) {
        const qc_stage *stage = &built->stages[index];
        if (stage->kernel) {
            always += (double)qc_range_bytes(stage);
            buffers +=
                qc_layout_is_values(stage->output) ? 0 : (double)qc_values_bytes(stage->output);
            predicting = fmax(predicting, (double)qc_ref_scratch_bytes(stage));
            judging = fmax(judging, judging_bytes(stage, index > 0));
        }
    }
    /* The buffers are made after the first prediction. */
    cost->host_bytes = always + fmax(predicting, buffers + judging);
}

static qc_cost cost_of_case(const qc_case *built) {
    qc_cost cost = {0};
    count_memory(built, &cost);
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        const qc_tensor *tensor = &built->tensors[index];
        cost.bytes += tensor->role == QC_ROLE_SCRATCH ? 0 : (double)tensor->bytes;
    }
    cost.seconds = built->stage_count * SECONDS_A_STAGE + cost.bytes * SECONDS_A_BYTE;
    for (const qc_stage *stage = built->stages; stage < built->stages + built->stage_count;
         stage++) {
        const qc_work work = work_of(stage);
        cost.multiply_adds += work.multiply_adds;
        cost.seconds += work.tiled_multiply_adds * SECONDS_A_MULTIPLY_ADD;
    }
    cost.pipeline_seconds =
        cost.multiply_adds > 0 ? SECONDS_A_CONV_PIPELINE : SECONDS_A_SIMPLE_PIPELINE;
    return cost;
}

static qc_cost cost_of_shape(const qc_spec *spec) {
    qc_case built;
    qc_case_build(&built, spec);
    return cost_of_case(&built);
}

qc_cost qc_spec_cost(const qc_spec *spec) {
    qc_cost cost = cost_of_shape(spec);
    if (spec->from.given) {
        /* Its buffers are those of the largest shape, which may run too. */
        qc_spec shapes[QC_MOST_SHAPES];
        qc_spec_shapes(spec, shapes);
        const qc_cost largest = cost_of_shape(shapes);
        cost.seconds += largest.seconds;
        cost.host_bytes += largest.host_bytes;
        cost.device_bytes = largest.device_bytes;
    }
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

static bool within(double amount, double limit, const char *what, qc_error *error) {
    return amount <= limit ||
           qc_error_set(error, "%.6g %s is past the limit of %.0f", amount, what, limit);
}

bool qc_spec_within_limits(const qc_spec *spec, qc_error *error) {
    if (!within(largest_tensor(&spec->shape), QC_MAX_SIZE, "elements in one tensor", error)) {
        return false;
    }
    qc_case built;
    qc_case_build(&built, spec);
    for (uint32_t index = 0; index < built.stage_count; index++) {
        if (!within(work_of(&built.stages[index]).depth, qc_max_depth(spec->schemes),
                    "products in one output, which could overflow int32,", error)) {
            return false;
        }
    }
    const qc_cost cost = cost_of_case(&built);
    return within(cost.bytes, MAX_BYTES, "bytes of tensors", error) &&
           within(cost.multiply_adds, MAX_MULTIPLY_ADDS, "multiply-adds", error);
}

static uint64_t key_of(const qc_spec *spec, uint64_t op, bool shared) {
    const qc_kernel *kernel = spec->kernel;
    const uint64_t parts[] = {op,
                              shared ? 0 : spec->input_layout,
                              spec->input_b_layout,
                              shared ? 0 : spec->output_layout,
                              !shared && qc_spec_has(spec, QC_OPTION_F16),
                              spec->op->pipeline_variant ? spec->op->pipeline_variant(spec) : 0};
    uint64_t key = qc_hash_text(0, kernel->pipeline_key ? kernel->pipeline_key : kernel->name);
    for (size_t index = 0; index < QC_COUNT(parts); index++) {
        key = qc_hash_number(key, parts[index]);
    }
    return key;
}

uint64_t qc_spec_pipeline_key(const qc_spec *spec) {
    const qc_kernel *kernel = spec->kernel;
    /* Kernels of different ops may have the same name and different shaders. If they state the same
     * pipeline_key, they do share pipelines. */
    return key_of(spec, kernel->pipeline_key ? 0 : kernel->op,
                  spec->op->layouts_share_pipelines ||
                      kernel->flags & QC_KERNEL_LAYOUTS_SHARE_PIPELINES);
}

uint64_t qc_spec_shard_key(const qc_spec *spec) {
    return key_of(spec, spec->kernel->op, spec->op->layouts_share_pipelines);
}
