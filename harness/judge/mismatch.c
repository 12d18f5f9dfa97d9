/* A summary of the wrong elements whose size does not grow with the tensor. */
#include "harness/judge/compare.h"

#include <math.h>

#define FIRST_MISMATCHES 8
#define MAP_EDGE 16
#define CHANNEL_BINS 64
#define ERROR_BINS 6

typedef struct error_bin {
    double most;
    const char *label;
} error_bin;

static const error_bin integer_bins[ERROR_BINS] = {
    {1, "1"}, {2, "2"}, {8, "3 to 8"}, {32, "9 to 32"}, {255, "33 to 255"}, {INFINITY, "over 255"}};

/* Relative to the expected value. */
static const error_bin float_bins[ERROR_BINS] = {{1e-6, "up to 1e-6"},  {1e-4, "up to 1e-4"},
                                                 {1e-2, "up to 1%"},    {1, "up to 100%"},
                                                 {0x1p1000, "greater"}, {INFINITY, "not finite"}};

typedef struct tally {
    size_t wrong;
    double largest_error;
    size_t errors[ERROR_BINS];
    uint32_t rows, columns, channels_per_bin;
    size_t map[MAP_EDGE * MAP_EDGE];
    size_t channels[CHANNEL_BINS];
} tally;

static json_t *number(qc_type type, double value) {
    if (!isfinite(value)) {
        const char *infinity = value < 0 ? "-inf" : "inf";
        return json_string(isnan(value) ? "nan" : infinity);
    }
    return qc_type_is_float(type) ? json_real(value) : json_integer((json_int_t)value);
}

static json_t *counts_of(const size_t *counts, size_t length) {
    json_t *array = json_array();
    for (size_t index = 0; index < length; index++) {
        json_array_append_new(array, json_integer((json_int_t)counts[index]));
    }
    return array;
}

static void count(tally *counted, const qc_tensor *output, const qc_element *element) {
    const bool floats = qc_type_is_float(output->type);
    const double error = qc_element_error(element);
    const double size = floats ? error / fmax(fabs(element->lowest), 0x1p-149) : error;
    size_t bin = 0;
    while (size > (floats ? float_bins : integer_bins)[bin].most) {
        bin++;
    }
    counted->wrong++;
    counted->errors[bin]++;
    counted->largest_error =
        isfinite(error) ? fmax(counted->largest_error, error) : counted->largest_error;
    counted->map[(size_t)element->h * counted->rows / output->h * counted->columns +
                 (size_t)element->w * counted->columns / output->w]++;
    counted->channels[element->c / counted->channels_per_bin]++;
}

static json_t *histogram_of(const tally *counted, qc_type type) {
    const error_bin *bins = qc_type_is_float(type) ? float_bins : integer_bins;
    json_t *histogram = json_array();
    for (size_t bin = 0; bin < ERROR_BINS - (type == QC_TYPE_I8); bin++) {
        json_array_append_new(histogram, json_pack("{s:s, s:I}", "label", bins[bin].label, "count",
                                                   (json_int_t)counted->errors[bin]));
    }
    return histogram;
}

void qc_mismatch_summarize(const qc_comparison *comparison, json_t *mismatch) {
    const qc_tensor *output = comparison->stage->output;
    const qc_type type = output->type;
    tally counted = {.rows = output->h < MAP_EDGE ? output->h : MAP_EDGE,
                     .columns = output->w < MAP_EDGE ? output->w : MAP_EDGE,
                     .channels_per_bin = qc_divide_up(output->c, CHANNEL_BINS)};
    json_t *first = json_array();
    for (size_t index = 0; index < qc_tensor_elements(output); index++) {
        if (!qc_is_wrong(comparison, index)) {
            continue;
        }
        const qc_element element = qc_element_at(comparison, index);
        count(&counted, output, &element);
        if (counted.wrong <= FIRST_MISMATCHES) {
            json_array_append_new(first, json_pack("{s:[iiii], s:o, s:o, s:o}", "at", element.n,
                                                   element.c, element.h, element.w, "lo",
                                                   number(type, element.lowest), "hi",
                                                   number(type, element.highest), "actual",
                                                   number(type, element.actual)));
        }
    }
    json_object_update_new(
        mismatch,
        json_pack("{s:[iiii], s:I, s:I, s:o, s:o, s:o, s:{s:i, s:i, s:o}, s:{s:i, s:o}}", "shape",
                  output->n, output->c, output->h, output->w, "elements",
                  (json_int_t)qc_tensor_elements(output), "wrong", (json_int_t)counted.wrong,
                  "largest_error", number(type, counted.largest_error), "first", first, "histogram",
                  histogram_of(&counted, type), "map", "rows", counted.rows, "columns",
                  counted.columns, "counts",
                  counts_of(counted.map, (size_t)counted.rows * counted.columns), "channels",
                  "per_bin", counted.channels_per_bin, "counts",
                  counts_of(counted.channels, qc_divide_up(output->c, counted.channels_per_bin))));
}
