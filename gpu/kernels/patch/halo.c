#include "gpu/kernels/patch/halo.h"

#include "gpu/kernels/tiling.h"

static uint32_t padding_within(int32_t pad, uint32_t most) {
    return pad < 0 ? 0 : qc_smaller(pad, most);
}

uint32_t qc_halo_row_length(const qc_stage *stage, uint32_t most_dilation) {
    const qc_window *window = &stage->width;
    if (window->taps != QC_HALO_TAPS || window->stride != 1 || window->dilation > most_dilation) {
        return 0;
    }
    const uint32_t outputs = stage->output->w, halo = (QC_HALO_TAPS - 1) * window->dilation;
    /* The padding after one row is also the padding before the next. */
    const uint32_t spare =
        halo - padding_within(window->pad_after, padding_within(window->pad_before, halo));
    return 2 * spare <= outputs ? outputs + spare : 0;
}
