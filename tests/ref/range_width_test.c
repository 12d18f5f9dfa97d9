/* No range accepts more than its derivation allows. With the argument `full` it goes through every
 * problem of that suite; otherwise through the small ones of standard. */
#include "ref/floats.h"
#include "ref/matrices.h"
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <math.h>
#include <string.h>

/* An unwritten int8 is this far from its lowest answer, and must never be accepted. */
#define POISON_DISTANCE 128

static qc_suite suite = QC_SUITE_STANDARD;

static bool is_narrow(const qc_stage *stage, qc_data data, qc_interval interval) {
    const qc_type type = stage->output->type;
    if (!qc_type_is_float(type)) {
        return interval.high - interval.low <= 1;
    }
    if (stage->kernel->op == QC_OP_DYNQUANT) {
        return interval.high - interval.low <= 8 * QC_ROUNDING_UNIT * interval.high;
    }
    if (stage->kernel->op == QC_OP_CONV || stage->kernel->op == QC_OP_LINEAR) {
        /* A bias may cancel, so only exact data bounds a float output's width by its value. */
        return data != QC_DATA_EXACT ||
               interval.high <= qc_float_above(nextafter(interval.low, INFINITY), type);
    }
    if (stage->weights) {
        /* (K + 1)u either way, of K products of two values that are each at most this. */
        const double most = data == QC_DATA_EXACT ? 48 : 2;
        const double depth = (double)stage->weights->c * stage->weights->h * stage->weights->w;
        return interval.high - interval.low <=
               2 * (depth + 1) * QC_ROUNDING_UNIT * most * most * depth;
    }
    /* Two neighbours, and 0 if it is next to them. */
    const double low = interval.low == 0 ? qc_float_above(0x1p-200, type) : interval.low;
    return interval.high == interval.low ||
           interval.high <= qc_float_above(nextafter(low, INFINITY), type) ||
           (interval.high == 0 && low >= -2 * qc_float_above(0x1p-200, type));
}

/* Only a denormal, read or written, may add a second interval: the one value that stands for 0. */
static bool may_be_flushed(const qc_case *built, const qc_stage *stage, size_t index,
                           const qc_answers *answers) {
    const qc_type type = stage->output->type;
    const double zero = qc_type_is_float(type) ? 0 : stage->output->zero_point;
    const qc_interval flushed = qc_answers_nearest(answers, zero);
    const qc_interval kept = answers->intervals[answers->intervals[0].low == zero];
    const bool tiny =
        qc_type_is_float(type)
            ? qc_float_is_tiny(fmin(fabs(kept.low), fabs(kept.high)), type)
            : qc_type_is_float(stage->input->type) &&
                  qc_float_is_tiny(((const float *)built->values[stage->input->index])[index],
                                   stage->input->type);
    return tiny && answers->count == 2 && flushed.low == zero && flushed.high == zero;
}

/* Two terms past 2^23 steps have no fraction bits left in fp32, so where they cancel, the rounding
 * errors are whole steps. Only `saturate` data has such terms. */
static bool huge_terms_cancel(const qc_case *built, const qc_stage *stage, size_t index) {
    const qc_tensor *a = stage->input;
    return stage->input_b && built->spec.data == QC_DATA_SATURATE &&
           fabs(qc_value_at(a->type, built->values[a->index], index) - a->zero_point) * a->scale *
                   stage->output->inverse_scale >
               0x1p23;
}

/* Any scale and any zero point suit a row or a block of zeros. */
static bool is_chosen_for_zeros(const qc_case *built, const qc_stage *stage, size_t index) {
    if (!qc_stage_is_early_step(stage)) {
        return false;
    }
    const size_t blocks = stage->output->w;
    const size_t size = qc_block_size(stage);
    const float *row =
        (const float *)built->values[stage->input->index] + index / blocks * stage->input->w;
    for (size_t k = index % blocks * size; k < (index % blocks + 1) * size && k < stage->input->w;
         k++) {
        if (row[k] != 0) {
            return false;
        }
    }
    return true;
}

static bool stage_is_tight(const qc_case *built, uint32_t number, size_t *split) {
    const qc_stage *stage = &built->stages[number];
    const qc_range range = built->ranges[number];
    /* These schemes leave nothing open. */
    const bool one_answer =
        stage->kernel->rounding & QC_ROUNDING_TWICE ||
        (stage->weights && stage->kernel->multiplier_bits && !stage->kernel->rounding);
    if (one_answer) {
        return memcmp(range.lowest, range.highest, qc_values_bytes(stage->output)) == 0;
    }
    size_t wide = 0;
    const bool codes = qc_type_is_code(stage->output->type);
    for (size_t index = 0;
         range.lowest != range.highest && index < qc_tensor_elements(stage->output); index++) {
        if ((codes && ((int8_t *)range.highest)[index] == ((int8_t *)range.lowest)[index]) ||
            is_chosen_for_zeros(built, stage, index)) {
            continue;
        }
        const qc_answers answers = qc_ref_answers(stage, built->values, range, index);
        for (const qc_interval *each = answers.intervals; each < answers.intervals + answers.count;
             each++) {
            if (each->low > each->high || !is_narrow(stage, built->spec.data, *each) ||
                (codes && each->high - answers.intervals[0].low >= POISON_DISTANCE)) {
                if (++wide > 1 || !huge_terms_cancel(built, stage, index)) {
                    return false;
                }
            }
        }
        /* A fixed-point add's choice of multipliers may split a range too. */
        if (answers.count > 1 && !stage->kernel->multiplier_bits &&
            !may_be_flushed(built, stage, index, &answers)) {
            return false;
        }
        *split += answers.count > 1;
    }
    return true;
}

static void check_case(void *split, const qc_spec *spec) {
    /* The forms of a family run the same problems. */
    if (!qc_kernel_is_first_of_family(spec->catalogue, spec->kernel) ||
        (suite != QC_SUITE_FULL && qc_spec_cost(spec).seconds > 0.005)) {
        return;
    }
    qc_case built;
    make_case(&built, spec, 0);
    for (uint32_t stage = 0; stage < built.stage_count; stage++) {
        if (!stage_is_tight(&built, stage, split)) {
            char name[QC_NAME_CAPACITY];
            qc_spec_print(spec, name);
            fail_msg("stage %u of %s accepts too much", stage + 1, name);
        }
    }
    qc_case_free(&built);
}

UNIT_TEST(the_built_in_kernels_ranges_are_narrow) {
    size_t split = 0;
    for_each_case(suite, check_case, &split);
    assert_true(split > 0);
}

UNIT_TEST(so_are_those_of_all_that_a_plug_in_can_declare) {
    const qc_kernel declared[] = {
        {.name = "a",
         .op = QC_OP_QUANTIZE,
         .flags = QC_KERNEL_DIVIDES,
         .float_types = QC_BIT(QC_TYPE_F16) | QC_BIT(QC_TYPE_F32)},
        {.name = "b", .op = QC_OP_CONV, .flags = QC_KERNEL_DIVIDES},
        {.name = "c", .op = QC_OP_CONV, .flags = QC_KERNEL_DIVIDES, .tier = QC_TIER_STRICT},
        {.name = "d", .op = QC_OP_ADD, .flags = QC_KERNEL_DIVIDES},
        {.name = "e", .op = QC_OP_ADD, .ties = QC_TIES_EITHER, .multiplier_bits = 8},
        {.name = "f", .op = QC_OP_ADD, .ties = QC_TIES_UPWARD, .multiplier_bits = 31},
        {.name = "g",
         .op = QC_OP_CONV,
         .schemes = QC_SCHEME_BROADCAST - 1,
         .rounding = QC_ROUNDING_AFTER_ZERO_POINT},
        {.name = "h",
         .op = QC_OP_CONV,
         .multiplier_bits = 24,
         .required_schemes = QC_SCHEME_INT32_BIAS,
         .rounding = QC_ROUNDING_FP32_FACTOR},
        {.name = "i", .op = QC_OP_CONV, .flags = QC_KERNEL_WHOLE_BIAS, .multiplier_bits = 15},
        {.name = "j",
         .op = QC_OP_ADD,
         .flags = QC_KERNEL_NO_ALPHA,
         .ties = QC_TIES_AWAY,
         .multiplier_bits = 31,
         .rounding = QC_ROUNDING_TWICE},
        {.name = "k",
         .op = QC_OP_QUANTIZE,
         .schemes = QC_SCHEME_UINT8,
         .rounding = QC_ROUNDING_AFTER_ZERO_POINT}};
    size_t split = 0;
    for (size_t index = 0; index < sizeof declared / sizeof *declared; index++) {
        qc_kernel kernel = declared[index];
        kernel.input_layouts = kernel.output_layouts = QC_BIT(QC_LAYOUT_NCHW);
        const qc_catalogue catalogue = {sizeof catalogue, &(const qc_kernel *){&kernel}, 1, 0};
        qc_suite_generate(&catalogue, suite, QC_SUITE_VERSION, check_case, &split);
    }
    assert_true(split > 0);
}

int main(int count, char **arguments) {
    suite = count > 1 && strcmp(arguments[1], "full") == 0 ? QC_SUITE_FULL : suite;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_kernels_ranges_are_narrow),
        cmocka_unit_test(so_are_those_of_all_that_a_plug_in_can_declare)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
