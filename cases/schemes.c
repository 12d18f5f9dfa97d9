#include "cases/schemes.h"

#include "cases/kernel.h"
#include "ref/accumulate.h"
#include "ref/matrices.h"

#define ACTIVATIONS (QC_ACTIVATION_SCHEMES | QC_SCHEME_UINT8_INPUT | QC_SCHEME_UINT8_OUTPUT)
#define WEIGHTS (QC_SCHEME_UINT8_WEIGHTS | QC_SCHEME_SYMMETRIC_WEIGHTS | QC_4BIT_WEIGHTS)

/* A group comes before those that it can make meaningless. */
const uint32_t qc_scheme_groups[QC_SCHEME_GROUP_COUNT + 1] = {
    QC_FLOAT_INPUTS | QC_INPUT_SCALES,
    QC_FLOAT_OUTPUTS,
    ACTIVATIONS,
    WEIGHTS,
    QC_WEIGHT_ZERO_POINTS | QC_SCHEME_WEIGHT_OFFSETS,
    QC_SCHEME_ONE_WEIGHT_SCALE | QC_SCHEME_WEIGHT_GROUPS,
    QC_SCHEME_F16_SCALES,
    QC_SCHEME_INT32_BIAS,
    QC_SCHEME_CLAMP,
    QC_SCHEME_BROADCAST,
    QC_SCHEME_HIGH_NIBBLE_FIRST,
    QC_SCHEME_BATCHED_WEIGHTS,
    QC_SCHEME_F16_ACTIVATION_SCALES,
    QC_SCHEME_SIGNED_SCALES,
    0};

const char *qc_scheme_name(uint32_t scheme) {
    static const char *const names[QC_SCHEME_COUNT] = {
        "u8",    "u8in",     "u8out",     "sym",         "u8w",          "wzp",         "wzps",
        "symw",  "onescale", "i32bias",   "f32out",      "f16out",       "clamp",       "bcast",
        "i4w",   "u4w",      "hifirst",   "group",       "f16scales",    "offsets",     "batched",
        "f32in", "f16in",    "rowscales", "blockscales", "f16actscales", "signedscales"};
    return names[__builtin_ctz(scheme)];
}

uint32_t qc_kernel_group_sizes(const qc_kernel *kernel) {
    return kernel->group_sizes ? kernel->group_sizes
                               : QC_BIT(1) | QC_BIT(2) | QC_BIT(4) | QC_BIT(8);
}

int32_t qc_whole_groups_multiple(uint32_t schemes, uint32_t group_size) {
    const int32_t block = schemes & QC_SCHEME_BLOCK_SCALES ? QC_BLOCK_SIZE : 1;
    return group_size ? (int32_t)group_size : block;
}

qc_type qc_input_type(uint32_t schemes) {
    return schemes & (QC_SCHEME_UINT8 | QC_SCHEME_UINT8_INPUT) ? QC_TYPE_U8 : QC_TYPE_I8;
}

qc_type qc_output_type(uint32_t schemes) {
    return schemes & (QC_SCHEME_UINT8 | QC_SCHEME_UINT8_OUTPUT) ? QC_TYPE_U8 : QC_TYPE_I8;
}

qc_type qc_weight_type(uint32_t schemes) {
    return schemes & QC_SCHEME_UINT8_WEIGHTS ? QC_TYPE_U8 : QC_TYPE_I8;
}

/* Those that have no tensor or step to apply to. */
static uint32_t meaningless(uint32_t schemes, bool has_weights, bool has_bias, bool accumulators) {
    const bool float_sums = (schemes & QC_FLOAT_SUMS) != 0;
    const bool is_quantized = !accumulators && !float_sums && !(schemes & QC_FLOAT_OUTPUTS);
    return (has_bias && !accumulators && !float_sums ? 0 : QC_SCHEME_INT32_BIAS) |
           (accumulators ? QC_FLOAT_OUTPUTS : 0) |
           (is_quantized ? 0 : QC_SCHEME_CLAMP | QC_SCHEME_UINT8_OUTPUT) |
           (schemes & QC_FLOAT_INPUTS ? ACTIVATIONS : 0) |
           (has_weights && !(schemes & QC_INPUT_SCALES) ? QC_SCHEME_F16_ACTIVATION_SCALES : 0) |
           (float_sums ? 0 : QC_SCHEME_SIGNED_SCALES) |
           (schemes & QC_4BIT_WEIGHTS ? 0 : QC_SCHEME_HIGH_NIBBLE_FIRST);
}

uint32_t qc_schemes_meaningless(const qc_spec *spec, uint32_t schemes) {
    return meaningless(schemes, spec->op->has_filters, !qc_spec_has(spec, QC_OPTION_NO_BIAS),
                       qc_spec_has(spec, QC_OPTION_ACCUMULATORS));
}

/* The kinds of data that cannot be made beside these schemes. */
static uint32_t impossible_data(uint32_t schemes) {
    const uint32_t of_rounding = QC_BIT(QC_DATA_CLOSE) | QC_BIT(QC_DATA_SATURATE) |
                                 QC_BIT(QC_DATA_HALVES) | QC_BIT(QC_DATA_THRESHOLD) |
                                 QC_BIT(QC_DATA_BOUNDS) | QC_BIT(QC_DATA_EXTREME);
    return (schemes & QC_FLOAT_OUTPUTS ? of_rounding : 0) |
           (schemes & QC_SCHEME_BROADCAST ? QC_BIT(QC_DATA_CANCEL) : 0);
}

static bool exclude(const char *first, const char *second, qc_error *error) {
    return qc_error_set(error, "\"%s\" and \"%s\" exclude each other", first, second);
}

static bool zero_point_fits(const char *key, qc_zero_point zero_point, qc_type type,
                            qc_error *error) {
    const int32_t least = qc_type_least(type);
    const int32_t most = qc_type_most(type);
    return !zero_point.given || (zero_point.value >= least && zero_point.value <= most) ||
           qc_error_set(error, "%s needs one zero point from %d to %d, not \"%s%d\"", key, least,
                        most, key, zero_point.value);
}

static bool refuse_meaningless(const qc_spec *spec, uint32_t scheme, qc_error *error) {
    const char *name = qc_scheme_name(scheme);
    if (scheme == QC_SCHEME_HIGH_NIBBLE_FIRST) {
        return qc_error_set(error, "%s goes with i4w or u4w", name);
    }
    if (scheme == QC_SCHEME_F16_ACTIVATION_SCALES) {
        return qc_error_set(error, "%s goes with rowscales or blockscales", name);
    }
    if (scheme == QC_SCHEME_SIGNED_SCALES) {
        return qc_error_set(error, "%s goes with sums in floats, as group32 gives them", name);
    }
    if (scheme & qc_schemes_meaningless(spec, 0)) {
        return exclude(name, qc_option_name(QC_OPTION_ACCUMULATORS), error);
    }
    uint32_t others = spec->schemes;
    while (!(qc_schemes_meaningless(spec, others & -others) & scheme)) {
        others &= others - 1;
    }
    return exclude(name, qc_scheme_name(others), error);
}

bool qc_schemes_normalize(qc_spec *spec, qc_error *error) {
    spec->schemes &= ~(qc_schemes_meaningless(spec, 0) & QC_SCHEME_INT32_BIAS);
    const uint32_t schemes = spec->schemes;
    if (schemes & QC_SCHEME_INT32_BIAS) {
        spec->options &= ~QC_BIT(QC_OPTION_WHOLE_BIAS);
    }
    for (const uint32_t *group = qc_scheme_groups; *group; group++) {
        const uint32_t some = schemes & *group;
        if (some & (some - 1)) {
            return exclude(qc_scheme_name(some), qc_scheme_name(some & (some - 1)), error);
        }
    }
    const uint32_t idle = schemes & qc_schemes_meaningless(spec, schemes);
    if (idle != 0) {
        return refuse_meaningless(spec, idle & -idle, error);
    }
    if (schemes & QC_SCHEME_CLAMP && qc_spec_has(spec, QC_OPTION_RELU)) {
        return exclude(qc_scheme_name(QC_SCHEME_CLAMP), qc_option_name(QC_OPTION_RELU), error);
    }
    if (impossible_data(schemes) & QC_BIT(spec->data)) {
        return exclude(qc_scheme_name(schemes & (QC_FLOAT_OUTPUTS | QC_SCHEME_BROADCAST)),
                       qc_data_name(spec->data), error);
    }
    if (schemes & QC_FLOAT_OUTPUTS && spec->output_zero_point.given) {
        return qc_error_set(error, "a float output has no zero point");
    }
    return zero_point_fits("zi", spec->input_zero_point, qc_input_type(schemes), error) &&
           zero_point_fits("zb", spec->input_b_zero_point, qc_input_type(schemes), error) &&
           zero_point_fits("zo", spec->output_zero_point, qc_output_type(schemes), error);
}

static void move_zero_point(qc_zero_point *zero_point, qc_type from, qc_type to) {
    zero_point->value += zero_point->given ? qc_type_least(to) - qc_type_least(from) : 0;
}

/* Picks one of several choices by the shape alone. */
static uint32_t turn_of(const qc_shape *shape) {
    return (uint32_t)shape->input_channels + (uint32_t)shape->width.input;
}

/* What a linear's other options and its data need of its schemes, and the other way round. */
static uint32_t suit_linear(qc_spec *spec, uint32_t schemes) {
    const uint32_t outputs = qc_kernel_schemes(spec->kernel) & QC_FLOAT_OUTPUTS;
    if (schemes & QC_FLOAT_SUMS) {
        spec->options &= ~(QC_BIT(QC_OPTION_ACCUMULATORS) | QC_BIT(QC_OPTION_WHOLE_BIAS));
        spec->data = spec->data == QC_DATA_BESIDE ? QC_DATA_RANDOM : spec->data;
        if (!(schemes & QC_FLOAT_OUTPUTS) && outputs != 0) {
            schemes |= QC_BIT(qc_rotate_bits(outputs, turn_of(&spec->shape)));
        }
    }
    if (!(schemes & QC_INPUT_SCALES)) {
        spec->options &= ~(QC_BIT(QC_OPTION_DYNAMIC) | QC_BIT(QC_OPTION_F16));
    }
    if (schemes & (QC_INPUT_SCALES | QC_FLOAT_INPUTS)) {
        spec->input_zero_point = (qc_zero_point){0};
    }
    if (spec->data == QC_DATA_ROWS && !(schemes & QC_FLOAT_INPUTS) &&
        !qc_spec_has(spec, QC_OPTION_DYNAMIC)) {
        spec->data = QC_DATA_RANDOM;
    }
    const uint32_t sizes = qc_kernel_group_sizes(spec->kernel);
    if (!(schemes & QC_SCHEME_WEIGHT_GROUPS)) {
        spec->group_size = 0;
    } else if (!(sizes & QC_BIT(spec->group_size / QC_GROUP_STEP))) {
        spec->group_size = (int32_t)qc_rotate_bits(sizes, 0) * QC_GROUP_STEP;
    }
    return schemes;
}

void qc_spec_set_schemes(qc_spec *spec, uint32_t schemes) {
    schemes = spec->op->schemes & QC_SCHEME_WEIGHT_GROUPS ? suit_linear(spec, schemes) : schemes;
    schemes &= ~qc_schemes_meaningless(spec, schemes);
    move_zero_point(&spec->input_zero_point, qc_input_type(spec->schemes), qc_input_type(schemes));
    move_zero_point(&spec->input_b_zero_point, qc_input_type(spec->schemes),
                    qc_input_type(schemes));
    move_zero_point(&spec->output_zero_point, qc_output_type(spec->schemes),
                    qc_output_type(schemes));
    spec->schemes = schemes;
    if (schemes & QC_FLOAT_OUTPUTS) {
        spec->output_zero_point = (qc_zero_point){0};
    }
    if (schemes & QC_SCHEME_CLAMP) {
        spec->options &= ~QC_BIT(QC_OPTION_RELU);
    }
    if (!(schemes & QC_SCHEME_BROADCAST)) {
        spec->broadcast_axes = 0;
    } else if (spec->broadcast_axes == 0) {
        /* One value for each channel, as networks mostly have it. */
        spec->broadcast_axes = QC_BIT(0) | QC_BIT(2) | QC_BIT(3);
    }
    spec->data = impossible_data(schemes) & QC_BIT(spec->data) ? QC_DATA_RANDOM : spec->data;
}

void qc_spec_suit_schemes(qc_spec *spec) {
    uint32_t schemes = spec->schemes;
    for (const uint32_t *group = qc_scheme_groups; *group; group++) {
        const uint32_t needed = spec->kernel->required_schemes & *group & spec->op->schemes &
                                ~qc_schemes_meaningless(spec, schemes);
        if (needed != 0 && !(schemes & needed)) {
            schemes = (schemes & ~*group) | QC_BIT(qc_rotate_bits(needed, turn_of(&spec->shape)));
        }
    }
    if (schemes != spec->schemes) {
        qc_spec_set_schemes(spec, schemes);
    }
}

bool qc_schemes_refused(const qc_kernel *kernel, const qc_stage *stage, qc_error *error) {
    const uint32_t strange = stage->schemes & ~qc_kernel_schemes(kernel);
    if (strange != 0) {
        return !qc_error_set(error, "%s does not take the option %s", kernel->name,
                             qc_scheme_name(strange));
    }
    const uint32_t required = kernel->required_schemes &
                              ~meaningless(stage->schemes, stage->weights != NULL,
                                           stage->bias != NULL, stage->output->type == QC_TYPE_I32);
    for (const uint32_t *group = qc_scheme_groups; *group; group++) {
        if (required & *group && !(stage->schemes & required & *group)) {
            return !qc_error_set(error, "%s needs the option %s", kernel->name,
                                 qc_scheme_name(required & *group));
        }
    }
    return false;
}

const qc_kernel *qc_kernel_for_stage(const qc_catalogue *catalogue, qc_op op,
                                     const qc_stage *stage) {
    const qc_kernel *found = NULL;
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        const qc_kernel *kernel = catalogue->kernels[index];
        qc_error ignored;
        /* Not for the stages of a chain, whose released lists were made without this check. */
        const bool reads_input =
            op != QC_OP_DYNQUANT || qc_kernel_float_types(kernel) & QC_BIT(stage->input->type);
        if (kernel->op == op && reads_input &&
            kernel->input_layouts & QC_BIT(stage->input->layout) &&
            kernel->output_layouts & QC_BIT(stage->output->layout) &&
            !qc_schemes_refused(kernel, stage, &ignored) &&
            (!found || qc_kernel_since(kernel) < qc_kernel_since(found))) {
            found = kernel;
        }
    }
    return found;
}
