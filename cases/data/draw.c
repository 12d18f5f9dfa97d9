#include "cases/data/draw.h"

#include <math.h>
#include <string.h>

#define LONGEST_RUN 24

static void draw_runs(qc_random *random, int8_t *codes, size_t count) {
    for (size_t start = 0; start < count;) {
        size_t length = qc_random_between(random, 1, LONGEST_RUN);
        length = length < count - start ? length : count - start;
        const int32_t kind = qc_random_between(random, 0, 4);
        if (kind < 4) {
            memset(codes + start, kind < 2 ? INT8_MIN : INT8_MAX, length);
        }
        start += length;
    }
}

void qc_draw_codes(qc_random *random, qc_data data, int8_t *codes, size_t count) {
    qc_random_bytes(random, codes, count);
    if (data == QC_DATA_RUNS) {
        draw_runs(random, codes, count);
    } else if (count >= 8) {
        codes[qc_random_bits(random) % count] = INT8_MIN;
        codes[qc_random_bits(random) % count] = INT8_MAX;
    }
}

void qc_draw_codes_between(qc_random *random, int32_t least, int32_t most, int8_t *codes,
                           size_t count) {
    least = qc_clamp_code(least);
    const int32_t choices = qc_clamp_code(most) - least + 1;
    qc_random_bytes(random, codes, count);
    for (size_t index = 0; index < count; index++) {
        codes[index] = (int8_t)(least + (uint8_t)codes[index] * choices / 256);
    }
}

int32_t qc_draw_zero_point(qc_random *random, qc_zero_point wanted) {
    const int32_t drawn = qc_clamp_code(qc_random_between(random, INT8_MIN - 12, INT8_MAX + 12));
    return wanted.given ? wanted.value : drawn;
}

qc_zero_point qc_signed_zero_point(qc_zero_point wanted, qc_type type) {
    wanted.value += wanted.given ? INT8_MIN - qc_type_least(type) : 0;
    return wanted;
}

void qc_store_codes(qc_case *built, const qc_tensor *tensor, bool symmetric) {
    const int32_t offset = qc_type_least(tensor->type) - INT8_MIN;
    const int32_t least = symmetric ? -INT8_MAX : INT8_MIN;
    uint8_t *codes = built->values[tensor->index];
    const size_t count = offset != 0 || symmetric ? qc_tensor_elements(tensor) : 0;
    for (size_t index = 0; index < count; index++) {
        const int32_t code = qc_code_at(QC_TYPE_I8, codes, index);
        codes[index] = (uint8_t)((code < least ? least : code) + offset);
    }
    qc_case_writable(built, tensor)->zero_point += offset;
}

float qc_draw_scale(qc_random *random, qc_data data, int32_t least, int32_t most) {
    if (data == QC_DATA_BESIDE) {
        /* The product of the first two lies closer to 1 than 31 bits can tell. */
        static const double nudges[] = {-0x1p-23, 0x1p-23, -0x1p-23, 0x1p-23, -0x1p-24, 0};
        const double nudge = nudges[qc_random_between(random, 0, 5)];
        return (float)ldexp(1 + nudge, qc_random_between(random, least, most));
    }
    const double mantissa = data == QC_DATA_EXACT ? 1 : qc_random_real(random, 1, 2);
    return (float)ldexp(mantissa, qc_random_between(random, least, most));
}

void qc_tensor_set_scale(qc_tensor *tensor, double scale) {
    tensor->scale = (float)scale;
    tensor->inverse_scale = 1 / tensor->scale;
}

void qc_fill_codes(qc_case *built, qc_stage *stage, qc_random *random) {
    qc_tensor *input = qc_case_writable(built, stage->input);
    qc_draw_codes(random, built->spec.data, built->values[input->index], qc_tensor_elements(input));
    /* Never 0 by chance, since a tap outside the image must show that it holds the zero point. */
    const int32_t zero_point = qc_draw_zero_point(random, built->spec.input_zero_point);
    input->zero_point = zero_point == 0 && !built->spec.input_zero_point.given ? 1 : zero_point;
    qc_case_writable(built, stage->output)->zero_point = input->zero_point;
}
