/* `auto`: the conv kernel that a backend would pick for the device and the shape. */
#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"
#include "gpu/kernels/tiling.h"

#include <string.h>

#define VENDOR_ARM 0x13B5
#define VENDOR_QUALCOMM 0x5143

static bool is_depthwise(const qc_stage *stage) {
    return stage->weights->c == 1;
}

static bool is_pointwise(const qc_stage *stage) {
    return stage->height.taps == 1 && stage->width.taps == 1;
}

/* ExecuTorch's rules. It has one for Mali, and one for all other devices, Adreno among them. */
static const char *simple_family(const qc_stage *stage, uint32_t vendor_id) {
    if (is_depthwise(stage)) {
        return "depthwise";
    }
    if (is_pointwise(stage)) {
        return "pointwise";
    }
    bool is_small = (uint64_t)stage->output->h * stage->output->w <= 4096;
    bool pays =
        vendor_id == VENDOR_ARM || (stage->groups == 1 && (stage->input->c >= 32 || is_small));
    return pays && stage->weights->c % 4 == 0 ? "im2col" : "direct";
}

static const qc_kernel_row *find(const qc_kernel_row *rows, const char *family, const char *form) {
    while (strcmp(rows->kernel.family, family) != 0 || strcmp(rows->kernel.form, form) != 0) {
        rows++;
    }
    return rows;
}

static const qc_kernel_row *choose(const qc_stage *stage, const qc_traits *traits) {
    bool has_dot = traits->features & QC_FEATURE(INTEGER_DOT_PRODUCT);
    if (!has_dot || traits->vendor_id == VENDOR_ARM || traits->vendor_id == VENDOR_QUALCOMM) {
        return find(qc_conv_rows, simple_family(stage, traits->vendor_id),
                    has_dot ? "dot" : "plain");
    }
    if (is_depthwise(stage)) {
        return find(qc_sliding_rows, "sliding", "dot");
    }
    /* A CPU gains nothing from shared memory, and pays for every barrier. */
    if (traits->is_cpu) {
        return find(qc_conv_rows, is_pointwise(stage) ? "pointwise" : "direct", "dot");
    }
    const qc_kernel_row *on_matrices = find(qc_implicit_rows, "implicit", "coop");
    if (!(on_matrices->features & ~traits->features) && qc_tiling_matrix(traits)) {
        const qc_kernel_row *patch = qc_patch_row_for(stage, traits);
        return patch ? patch : on_matrices;
    }
    return find(qc_implicit_rows, "implicit", "dot");
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    (void)row;
    return qc_plan_chosen(builder, stage, choose(stage, builder->traits));
}

const qc_kernel_row qc_auto_rows[] = {
    {.kernel = {.name = "auto",
                .op = QC_OP_CONV,
                .input_layouts = QC_CHANNEL_LAYOUTS,
                .output_layouts = QC_CHANNEL_LAYOUTS,
                .flags = QC_KERNEL_ACCUMULATORS,
                .tile_channels = 8,
                .family = "auto"},
     .plan = plan},
    {.plan = NULL},
};
