/* The sizes of a matrix product, for experiments. */
#include "cases/matrix/matrix.h"
#include "cases/schemes.h"
#include "ref/matrices.h"

#include <math.h>

enum { ALL_ROWS = QC_MATRIX_AXES, ELEMENTS, WEIGHTS, GROUP_SIZE, GROUPS, LAST_GROUP };

static int64_t get(const qc_reading *reading, int which) {
    const qc_stage *stage = reading->stage;
    const int64_t batch = stage->input->n;
    const int64_t rows = stage->input->h;
    const int64_t outputs = stage->output->w;
    const int64_t depth = stage->input->w;
    const int64_t group = (int64_t)qc_weight_group_size(stage);
    const int64_t values[] = {batch,           rows,         outputs,
                              depth,           batch * rows, batch * rows * outputs,
                              outputs * depth, group,        (depth + group - 1) / group,
                              depth % group};
    return which >= GROUP_SIZE && !stage->group_size ? QC_ABSENT : values[which];
}

static bool set(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    (void)quantities;
    if (value < 1 || value > QC_MAX_SIZE) {
        return false;
    }
    qc_matrix_resize(&spec->shape, which, (int32_t)value);
    return true;
}

static int64_t get_group_steps(const qc_reading *reading, int which) {
    (void)which;
    return reading->stage->group_size ? reading->stage->group_size / QC_GROUP_STEP : QC_ABSENT;
}

static bool set_group_steps(const qc_quantities *quantities, qc_spec *spec, int which,
                            int64_t value) {
    (void)quantities, (void)which;
    const uint32_t others = spec->schemes & ~(uint32_t)QC_SCHEME_ONE_WEIGHT_SCALE;
    spec->group_size = (int32_t)value * QC_GROUP_STEP;
    qc_spec_set_schemes(spec, others | QC_SCHEME_WEIGHT_GROUPS);
    return spec->group_size == value * QC_GROUP_STEP;
}

static const char *group_word(const qc_quantities *quantities, int which, int64_t value) {
    (void)quantities, (void)which;
    static const char *const words[] = {"32", "64", "96", "128", "160", "192", "224", "256"};
    return words[value - 1];
}

/* By the depth, for a case that has groups. */
static bool set_groups(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    const int64_t size = spec->group_size;
    if (size == 0 || (which == LAST_GROUP && (value < 0 || value >= size))) {
        return false;
    }
    const int64_t before = (qc_matrix_size(&spec->shape, QC_MATRIX_DEPTH) - 1) / size * size;
    const int64_t last = qc_matrix_size(&spec->shape, QC_MATRIX_DEPTH) - before;
    return set(quantities, spec, QC_MATRIX_DEPTH,
               which == GROUPS ? (value - 1) * size + last : before + (value ? value : size));
}

/* Of a linear with a conv's arithmetic. */
static int64_t get_largest_sum(const qc_reading *reading, int which) {
    (void)which;
    const qc_stage *stage = reading->stage;
    void *const *values = reading->built->values;
    if (!stage->weights || stage->schemes & QC_FLOAT_SUMS) {
        return QC_ABSENT;
    }
    if (!values[stage->input->index]) {
        return QC_UNKNOWN;
    }
    qc_tensor output = *stage->output;
    output.type = QC_TYPE_I32;
    qc_stage sums = *stage;
    sums.output = &output;
    qc_range range = {0};
    int64_t largest = QC_UNKNOWN;
    if (qc_range_allocate(&sums, &range) && qc_ref_predict(&sums, values, range)) {
        largest = 0;
        for (size_t index = 0; index < qc_tensor_elements(&output); index++) {
            const int64_t size = (int64_t)fabs(qc_value_at(QC_TYPE_I32, range.lowest, index));
            largest = size > largest ? size : largest;
        }
    }
    qc_range_free(range);
    return largest;
}

#define SIZE(which, most) QC_QUANTITY_SIZE, which, get, set, 1, most, .plain = 1

const qc_quantity qc_matrix_sizes[] = {
    {"the batch", SIZE(QC_MATRIX_BATCH, 6)},
    {"the row count", SIZE(QC_MATRIX_ROWS, 40), .unit = QC_UNIT_CHANNELS},
    {"the output count", SIZE(QC_MATRIX_OUTPUTS, 70), .unit = QC_UNIT_CHANNELS},
    {"the depth K", SIZE(QC_MATRIX_DEPTH, 300), .unit = QC_UNIT_CHANNELS},
    {"the group size", QC_QUANTITY_CHOICE, GROUP_SIZE, get_group_steps, set_group_steps, 1,
     QC_GREATEST_GROUP / QC_GROUP_STEP, 1, .word = group_word},
    {"the group count of a row", QC_QUANTITY_SUMMARY, GROUPS, get, set_groups, 1, 9, .plain = 1},
    {"the length of a partial last group", QC_QUANTITY_SUMMARY, LAST_GROUP, get, set_groups, 0,
     .usual_most = QC_GROUP_STEP - 1},
    {"the row count over the whole batch", QC_QUANTITY_SUMMARY, ALL_ROWS, .get = get},
    {"the output's element count", QC_QUANTITY_SUMMARY, ELEMENTS, .get = get},
    {"the weight count", QC_QUANTITY_SUMMARY, WEIGHTS, .get = get},
    /* Any accumulator holds smaller sums, which can only hide a fault. */
    {"the largest magnitude of a sum", QC_QUANTITY_DATA, .get = get_largest_sum, .least = 1024},
    {0}};
