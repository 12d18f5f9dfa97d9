/* `auto`: the linear kernel that a backend would pick for the device, the schemes and the shape. */
#include "gpu/kernels/linear/tiled.h"
#include "util/memory.h"

#include <string.h>

/* The vector kernels read the weights again for each row. */
#define MOST_VECTOR_ROWS 4

/* From the fastest to those that need no feature. */
static const char *const preferred[] = {
    "tiled-scaled", "vector-dot",  "vector-columns", "vector-bytes", "floats-plain", "tiled-coop",
    "tiled-dot",    "tiled-plain", "grouped-coop",   "grouped-dot",  "grouped-plain"};

/* A kernel needs one of each of these that it requires. */
static const uint32_t alternatives[] = {QC_FLOAT_INPUT_SCHEMES | QC_INPUT_SCALE_SCHEMES,
                                        QC_FLOAT_OUTPUT_SCHEMES, QC_NIBBLE_SCHEMES};

static const qc_kernel_row *find(const char *name) {
    const qc_kernel_row *row = qc_vector_rows;
    while (strcmp(row->kernel.name, name) != 0) {
        row = row[1].plan ? row + 1 : qc_tiled_rows;
    }
    return row;
}

/* A kernel that requires groups gets a row without any as a single group. */
static bool takes(const qc_kernel *kernel, const qc_stage *stage) {
    for (size_t i = 0; i < QC_COUNT(alternatives); i++) {
        const uint32_t required = kernel->required_schemes & alternatives[i];
        if (required && !(stage->schemes & required)) {
            return false;
        }
    }
    return !(stage->schemes & ~(kernel->schemes | kernel->required_schemes)) &&
           (stage->output->type != QC_TYPE_I32 || kernel->flags & QC_KERNEL_ACCUMULATORS);
}

static bool pays(const qc_kernel_row *row, const qc_stage *stage, const qc_traits *traits) {
    if (strcmp(row->kernel.family, "vector") == 0) {
        return stage->input->n / stage->weights->n * stage->input->h <= MOST_VECTOR_ROWS;
    }
    /* A CPU only imitates matrices. */
    return !traits->is_cpu || !(row->features & QC_FEATURE(COOPERATIVE_MATRIX));
}

static const qc_kernel_row *choose(const qc_stage *stage, const qc_traits *traits) {
    const qc_kernel_row *row = traits->is_cpu ? NULL : qc_patch_row_for_linear(stage, traits);
    if (row) {
        return row;
    }
    for (size_t i = 0; i < QC_COUNT(preferred); i++) {
        row = find(preferred[i]);
        if (takes(&row->kernel, stage) && qc_linear_runs_on(row, traits) &&
            pays(row, stage, traits)) {
            break;
        }
    }
    return row;
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    (void)row;
    return qc_plan_chosen(builder, stage, choose(stage, builder->traits));
}

const qc_kernel_row qc_linear_auto_rows[] = {
    {.kernel = {.name = "auto",
                .op = QC_OP_LINEAR,
                .since = 2,
                .input_layouts = QC_ROW_LAYOUTS,
                .output_layouts = QC_ROW_LAYOUTS,
                .flags = QC_KERNEL_ACCUMULATORS,
                QC_LINEAR_TILE(32),
                .family = "auto",
                .schemes = QC_TILED_SCHEMES | QC_NIBBLE_SCHEMES | QC_SCHEME_HIGH_NIBBLE_FIRST |
                           QC_SCHEME_WEIGHT_GROUPS | QC_SCHEME_F16_SCALES |
                           QC_SCHEME_WEIGHT_OFFSETS | QC_SCHEME_BLOCK_SCALES |
                           QC_FLOAT_INPUT_SCHEMES | QC_SCHEME_SIGNED_SCALES,
                .group_sizes = QC_ALL_GROUP_SIZES},
     .plan = plan},
    {.plan = NULL},
};
