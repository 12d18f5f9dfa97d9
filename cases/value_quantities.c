/* The quantities in a case's data: zero points, scales, and the range of its values. */
#include "cases/quantities.h"
#include "ref/layout.h"

#include <math.h>

static bool has_values(const qc_reading *reading) {
    return reading->built->values[reading->stage->input->index] != NULL;
}

enum { INPUT, INPUT_B, OUTPUT, WEIGHTS, WEIGHT_SCALES };

static const qc_tensor *tensor_of(const qc_stage *stage, int which) {
    const qc_tensor *const tensors[] = {stage->input, stage->input_b, stage->output, stage->weights,
                                        stage->weight_scales};
    return tensors[which];
}

static int64_t get_zero_point(const qc_reading *reading, int which) {
    const qc_spec *spec = &reading->built->spec;
    const qc_tensor *tensor = tensor_of(reading->stage, which);
    if (!tensor || !qc_type_is_code(tensor->type)) {
        return QC_ABSENT;
    }
    if (has_values(reading)) {
        return tensor->zero_point;
    }
    const qc_zero_point named[] = {
        spec->input_zero_point, spec->input_b_zero_point, spec->output_zero_point, {0}};
    const bool is_named = reading->stage == &reading->built->stages[0] && named[which].given;
    return is_named ? named[which].value : QC_UNKNOWN;
}

static bool set_zero_point(const qc_quantities *quantities, qc_spec *spec, int which,
                           int64_t value) {
    (void)quantities;
    qc_zero_point *const named[] = {&spec->input_zero_point, &spec->input_b_zero_point,
                                    &spec->output_zero_point};
    *named[which] = (qc_zero_point){true, (int32_t)value};
    return value >= INT8_MIN && value <= UINT8_MAX;
}

/* `which` is twice the tensor's, and one more for the greatest. */
static double extreme_of(const qc_reading *reading, const qc_tensor *tensor, int which) {
    const void *values = reading->built->values[tensor->index];
    double extreme = qc_value_at(tensor->type, values, 0);
    for (size_t i = 1; i < qc_tensor_elements(tensor); i++) {
        const double value = qc_value_at(tensor->type, values, i);
        extreme = (which % 2 ? value > extreme : value < extreme) ? value : extreme;
    }
    return extreme;
}

static int64_t get_extreme(const qc_reading *reading, int which) {
    const qc_tensor *tensor = tensor_of(reading->stage, which / 2);
    if (!tensor || !qc_type_is_code(tensor->type)) {
        return QC_ABSENT;
    }
    return has_values(reading) ? (int64_t)extreme_of(reading, tensor, which) : QC_UNKNOWN;
}

static int64_t get_scale_exponent(const qc_reading *reading, int which) {
    const qc_tensor *tensor = tensor_of(reading->stage, which);
    if (!tensor || (which != WEIGHT_SCALES && !qc_type_is_code(tensor->type))) {
        return QC_ABSENT;
    }
    if (!has_values(reading)) {
        return QC_UNKNOWN;
    }
    return ilogb(which == WEIGHT_SCALES ? extreme_of(reading, tensor, 0) : tensor->scale);
}

static int64_t get_alpha_sign(const qc_reading *reading, int which) {
    (void)which;
    if (!has_values(reading) && qc_spec_has(&reading->built->spec, QC_OPTION_ALPHA)) {
        return QC_UNKNOWN;
    }
    return reading->stage->alpha < 0;
}

static const char *sign_word(const qc_quantities *quantities, int which, int64_t value) {
    (void)quantities, (void)which;
    return value ? "negative" : "positive";
}

static void add_zero_point(qc_quantities *quantities, const char *name, int which) {
    qc_quantities_add(quantities, (qc_quantity){.name = name,
                                                .kind = QC_QUANTITY_NUMBER,
                                                .which = which,
                                                .get = get_zero_point,
                                                .set = which == WEIGHTS ? NULL : set_zero_point,
                                                .least = INT8_MIN,
                                                .usual_most = UINT8_MAX});
}

void qc_quantities_add_values(qc_quantities *quantities) {
    const qc_case_op *op = quantities->op;
    if (op->has_input_zero_point) {
        add_zero_point(quantities, "the input zero point", INPUT);
    }
    if (op->layout_count == 3) {
        add_zero_point(quantities, "the second operand's zero point", INPUT_B);
    }
    if (op->has_output_zero_point) {
        add_zero_point(quantities, "the output zero point", OUTPUT);
    }
    if (op->schemes & QC_SCHEME_WEIGHT_ZERO_POINT) {
        add_zero_point(quantities, "the weight zero point", WEIGHTS);
    }
    if (op->options & QC_BIT(QC_OPTION_ALPHA)) {
        qc_quantities_add(quantities, (qc_quantity){.name = "the sign of alpha",
                                                    .kind = QC_QUANTITY_CHOICE,
                                                    .get = get_alpha_sign,
                                                    .usual_most = 1,
                                                    .word = sign_word});
    }
    static const qc_quantity of_data[] = {
        {"the least input", QC_QUANTITY_DATA, 2 * INPUT, .get = get_extreme},
        {"the greatest input", QC_QUANTITY_DATA, 2 * INPUT + 1, .get = get_extreme},
        {"the least weight", QC_QUANTITY_DATA, 2 * WEIGHTS, .get = get_extreme},
        {"the greatest weight", QC_QUANTITY_DATA, 2 * WEIGHTS + 1, .get = get_extreme},
        {"the exponent of the input scale", QC_QUANTITY_DATA, INPUT, .get = get_scale_exponent},
        {"the exponent of the output scale", QC_QUANTITY_DATA, OUTPUT, .get = get_scale_exponent},
        {"the exponent of the least weight scale", QC_QUANTITY_DATA, WEIGHT_SCALES,
         .get = get_scale_exponent},
        {0}};
    for (const qc_quantity *quantity = of_data; quantity->name && !op->tests_compiler; quantity++) {
        qc_quantities_add(quantities, *quantity);
    }
}
