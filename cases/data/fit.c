#include "cases/data/fit.h"

#include "cases/data/draw.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The share of results that may saturate at each end, and that ReLU should cut off. */
#define SATURATED_SHARE 0.015
#define RECTIFIED_SHARE 0.25
/* With fewer codes than this on one side of the zero point, that side is left to saturate. */
#define LEAST_ROOM 24

void qc_samples_pick(qc_samples *samples, qc_random *random, const qc_tensor *output) {
    const size_t elements = qc_tensor_elements(output);
    samples->count = elements < QC_SAMPLE_COUNT ? elements : QC_SAMPLE_COUNT;
    for (size_t index = 0; index < samples->count; index++) {
        samples->elements[index] =
            elements == samples->count ? index : qc_random_bits(random) % elements;
    }
}

static int compare_values(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double pick(const double *sorted, size_t count, double share) {
    return sorted[(size_t)(share * (double)count)];
}

typedef struct result_span {
    double low, high;
} result_span;

static void sort_samples(const qc_samples *samples, double sorted[QC_SAMPLE_COUNT]) {
    memcpy(sorted, samples->values, samples->count * sizeof *sorted);
    qsort(sorted, samples->count, sizeof *sorted, compare_values);
}

static result_span span_of(const qc_samples *samples, double low_share) {
    double sorted[QC_SAMPLE_COUNT];
    sort_samples(samples, sorted);
    result_span found = {pick(sorted, samples->count, low_share),
                         pick(sorted, samples->count, 1 - SATURATED_SHARE)};
    if (found.high - found.low < samples->step) {
        const double margin = fmax(fabs(found.high), 64 * samples->step);
        found = (result_span){found.low - margin, found.high + margin};
    }
    return found;
}

double qc_samples_spread(const qc_samples *samples) {
    const result_span found = span_of(samples, SATURATED_SHARE);
    return found.high - found.low;
}

static int32_t choose_zero_point(const qc_stage *stage, result_span results, qc_random *random) {
    if (stage->relu) {
        /* Above -128, where ReLU would change nothing. */
        return qc_random_between(random, -120, 40);
    }
    if (stage->bias) {
        return qc_draw_zero_point(random, (qc_zero_point){0});
    }
    const double below = fmax(-results.low, 0);
    const double natural = INT8_MIN + 255 * below / (below + fmax(results.high, 0));
    return qc_clamp_code((int32_t)natural + qc_random_between(random, -16, 16));
}

/* For results that no bias can move. */
static double scale_in_place(result_span results, int32_t zero_point, bool relu) {
    const double room_above = INT8_MAX - zero_point;
    const double room_below = relu ? 0 : zero_point - INT8_MIN;
    const double scale = fmax(room_above < LEAST_ROOM ? 0 : results.high / room_above,
                              room_below < LEAST_ROOM ? 0 : -results.low / room_below);
    return scale > 0 ? scale : (results.high - results.low) / 255;
}

/* At least two steps, or no result could be a tie. */
static double power_of_two_near(double scale, double step) {
    int exponent = 0;
    (void)frexp(scale * 0.9, &exponent);
    return fmax(ldexp(1, exponent), 2 * step);
}

/* Bounds that cut off up to a fifth of the results at either end. For the data `bounds`, any
 * pair: from the zero point as for ReLU6, equal ones, or the type's own. */
static void draw_clamp(qc_stage *stage, qc_data data, const qc_samples *samples, double shift,
                       qc_random *random) {
    const qc_tensor *output = stage->output;
    const int32_t least = qc_type_least(output->type) + !!(stage->schemes & QC_SCHEME_SYMMETRIC);
    const int32_t most = qc_type_most(output->type);
    double sorted[QC_SAMPLE_COUNT];
    sort_samples(samples, sorted);
    int32_t ends[2];
    for (int end = 0; end < 2; end++) {
        const double share = qc_random_real(random, 0.03, data == QC_DATA_BOUNDS ? 0.8 : 0.18);
        const double result = pick(sorted, samples->count, end ? 1 - share : share) + shift;
        const double code = round(result / output->scale) + output->zero_point + (end ? 1 : -1);
        const int32_t special[] = {output->zero_point, end ? most : least,
                                   end ? most - 1 : least + 1};
        const int32_t choice = data == QC_DATA_BOUNDS ? qc_random_between(random, 0, 5) : 3;
        ends[end] = (int32_t)fmin(fmax(choice < 3 ? special[choice] : code, least), most);
    }
    const bool swapped = ends[0] > ends[1];
    stage->output_min = ends[swapped];
    stage->output_max = ends[!swapped];
}

double qc_fit_output(qc_case *built, qc_stage *stage, const qc_samples *samples,
                     qc_random *random) {
    qc_tensor *output = qc_case_writable(built, stage->output);
    const result_span results =
        span_of(samples, stage->relu && stage->bias ? RECTIFIED_SHARE : SATURATED_SHARE);
    const qc_zero_point wanted = qc_signed_zero_point(built->spec.output_zero_point, output->type);
    output->zero_point = wanted.given ? wanted.value : choose_zero_point(stage, results, random);

    const int32_t least_code = stage->relu ? output->zero_point : INT8_MIN;
    double scale = stage->bias ? (results.high - results.low) / fmax(INT8_MAX - least_code, 1)
                               : scale_in_place(results, output->zero_point, stage->relu);
    /* The jitter keeps the scale from being a simple ratio of the results, which breeds ties. */
    scale *= qc_random_real(random, 0.97, 1.03);
    if (built->spec.data == QC_DATA_BESIDE) {
        const qc_data mantissa = qc_random_one_in(random, 2) ? QC_DATA_EXACT : QC_DATA_BESIDE;
        scale = power_of_two_near(scale, 0) * qc_draw_scale(random, mantissa, 0, 0);
    }
    qc_tensor_set_scale(output, built->spec.data == QC_DATA_EXACT
                                    ? power_of_two_near(scale, samples->step)
                                    : scale);
    const double shift = stage->bias ? (least_code - output->zero_point) * scale - results.low : 0;
    output->zero_point += qc_type_least(output->type) - INT8_MIN;
    if (stage->schemes & QC_SCHEME_CLAMP) {
        draw_clamp(stage, built->spec.data, samples, shift, random);
    }
    return shift;
}
