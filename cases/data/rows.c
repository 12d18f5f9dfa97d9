#include "cases/data/rows.h"

#include "cases/data/draw.h"
#include "ref/columns.h"
#include "ref/floats.h"

#include <math.h>

typedef enum row_kind {
    ROW_ZEROS,
    ROW_POSITIVE,
    ROW_NEGATIVE,
    ROW_OUTLIER,
    ROW_ONE_VALUE, /* and zeros */
    ROW_CONSTANT,
    ROW_BALANCED, /* its least is minus its greatest, which makes its zero point a tie */
    ROW_ORDINARY,
    ROW_KINDS
} row_kind;

static double draw_reach(qc_random *random, const qc_spec *spec, qc_type type) {
    if (spec->data != QC_DATA_EXTREME) {
        return qc_draw_scale(random, QC_DATA_RANDOM, -2, 2);
    }
    /* The scale, a 255th of the range, is then near an end of those that the bounds hold for. */
    const bool has_halves = type == QC_TYPE_F16 || spec->schemes & QC_SCHEME_F16_ACTIVATION_SCALES;
    const int32_t least = has_halves ? -5 : -20;
    const int32_t greatest = has_halves ? 14 : 35;
    const int32_t exponent = qc_random_one_in(random, 2) ? least : greatest;
    return qc_draw_scale(random, QC_DATA_RANDOM, exponent, exponent);
}

static void draw_block(qc_random *random, row_kind kind, double reach, float *values,
                       size_t count) {
    const double sign = qc_random_sign(random);
    /* Of the two ends, so that zero points spread over their whole type. */
    const double near = kind == ROW_BALANCED ? 1 : qc_random_real(random, 0.02, 1);
    const qc_interval spans[ROW_KINDS] = {
        [ROW_POSITIVE] = {0.25, 1},
        [ROW_NEGATIVE] = {-1, -0.25},
        [ROW_OUTLIER] = {-0.01, 0.01},
        [ROW_CONSTANT] = {sign, sign},
        [ROW_BALANCED] = {-1, 1},
        [ROW_ORDINARY] = {fmin(sign, -sign * near), fmax(sign, -sign * near)}};
    for (size_t index = 0; index < count; index++) {
        values[index] = (float)(reach * qc_random_real(random, spans[kind].low, spans[kind].high));
    }
    if (kind == ROW_ZEROS || kind == ROW_POSITIVE || kind == ROW_NEGATIVE) {
        return;
    }
    /* Often the last, which a reduction loses most easily. */
    const int32_t last = (int32_t)count - 1;
    const int32_t place = qc_random_one_in(random, 4) ? last : qc_random_between(random, 0, last);
    values[place] = (float)(reach * sign);
    if (kind == ROW_BALANCED) {
        values[place > 0 ? place / 2 : last] = (float)(-reach * sign);
    }
}

/* Moves the values that are no end of the block's range to a few error bounds from a tie. */
static void move_near_ties(qc_random *random, bool symmetric, float *values, size_t count) {
    /* In floats, since GCC 12 for aarch64 crashes when it vectorizes this loop in doubles. */
    float least = 0, greatest = 0;
    for (size_t index = 0; index < count; index++) {
        least = fminf(least, values[index]);
        greatest = fmaxf(greatest, values[index]);
    }
    const qc_interval span = {least, greatest};
    const double scale =
        symmetric ? fmax(-span.low, span.high) / INT8_MAX : (span.high - span.low) / UINT8_MAX;
    for (size_t index = 0; index < count; index++) {
        const double tie = floor(values[index] / scale) + 0.5;
        const double moved = (tie + 0x1p-10 * qc_random_sign(random)) * scale;
        if (values[index] > span.low && values[index] < span.high &&
            qc_interval_holds(span, moved)) {
            values[index] = (float)moved;
        }
    }
}

void qc_draw_rows(qc_case *built, const qc_tensor *tensor, size_t block, qc_random *random) {
    const qc_data data = built->spec.data;
    float *values = built->values[tensor->index];
    const size_t count = qc_tensor_elements(tensor);
    row_kind kind = qc_random_between(random, 0, ROW_KINDS - 1);
    for (size_t first = 0, row_end = 0; first < count;) {
        row_end += first == row_end ? tensor->w : 0;
        const size_t length = qc_least(block, row_end - first);
        kind = data == QC_DATA_ROWS ? (kind + 1) % ROW_KINDS : ROW_ORDINARY;
        draw_block(random, kind, draw_reach(random, &built->spec, tensor->type), values + first,
                   length);
        if (data == QC_DATA_CLOSE) {
            move_near_ties(random, built->spec.schemes & QC_SCHEME_SYMMETRIC, values + first,
                           length);
        }
        first += length;
    }
    for (size_t index = 0; index < count; index++) {
        const float size = qc_float_below(fabsf(values[index]), tensor->type);
        values[index] = qc_float_is_tiny(size, tensor->type) ? 0 : copysignf(size, values[index]);
    }
}
