/* A summary of the wrong elements whose size does not grow with the tensor. */
#include "harness/judge/compare.h"

#include <math.h>

typedef struct error_bin {
    double most;
    const char *label;
} error_bin;

static const error_bin integer_bins[QC_ERROR_BINS] = {
    {1, "1"}, {2, "2"}, {8, "3 to 8"}, {32, "9 to 32"}, {255, "33 to 255"}, {INFINITY, "over 255"}};

/* Relative to the nearest accepted value. */
static const error_bin float_bins[QC_ERROR_BINS] = {
    {1e-6, "up to 1e-6"}, {1e-4, "up to 1e-4"},  {1e-2, "up to 1%"},
    {1, "up to 100%"},    {0x1p1000, "greater"}, {INFINITY, "not finite"}};

static void count(qc_wrong_values *values, const qc_tensor *output, const qc_element *element) {
    const double error = qc_element_error(element);
    const double nearest = element->actual > element->highest ? element->highest : element->lowest;
    const double size = values->floats ? error / fmax(fabs(nearest), 0x1p-149) : error;
    /* Beside an accepted infinity the quotient is a NaN. */
    size_t bin = isnan(size) ? QC_ERROR_BINS - 1 : 0;
    while (size > (values->floats ? float_bins : integer_bins)[bin].most) {
        bin++;
    }
    values->histogram[bin].count++;
    values->largest_error =
        isfinite(error) ? fmax(values->largest_error, error) : values->largest_error;
    values->map[(size_t)element->h * values->rows / output->h * values->columns +
                (size_t)element->w * values->columns / output->w]++;
    values->channels[element->c / values->channels_per_bin]++;
    if (values->first_count < QC_FIRST_MISMATCHES) {
        values->first[values->first_count++] =
            (qc_wrong_element){{element->n, element->c, element->h, element->w},
                               element->lowest,
                               element->highest,
                               element->actual};
    }
}

void qc_mismatch_summarize(const qc_comparison *comparison, qc_mismatch *mismatch) {
    const qc_tensor *output = comparison->stage->output;
    const uint32_t channels_per_bin = qc_divide_up(output->c, QC_CHANNEL_BINS);
    qc_wrong_values *values = &mismatch->values;
    *values = (qc_wrong_values){.floats = qc_type_is_float(output->type),
                                .shape = {output->n, output->c, output->h, output->w},
                                .elements = qc_tensor_elements(output),
                                /* No 8-bit value is off by more than 255. */
                                .bin_count = QC_ERROR_BINS - qc_type_is_code(output->type),
                                .rows = output->h < QC_MAP_EDGE ? output->h : QC_MAP_EDGE,
                                .columns = output->w < QC_MAP_EDGE ? output->w : QC_MAP_EDGE,
                                .channels_per_bin = channels_per_bin,
                                .channel_bin_count = qc_divide_up(output->c, channels_per_bin)};
    for (size_t bin = 0; bin < values->bin_count; bin++) {
        (void)snprintf(values->histogram[bin].label, sizeof values->histogram[bin].label, "%s",
                       (values->floats ? float_bins : integer_bins)[bin].label);
    }
    for (size_t index = 0; index < values->elements; index++) {
        if (qc_is_wrong(comparison, index)) {
            const qc_element element = qc_element_at(comparison, index);
            count(values, output, &element);
            mismatch->wrong++;
        }
    }
}
