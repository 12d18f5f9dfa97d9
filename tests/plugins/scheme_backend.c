/* Kernels on the CPU for every scheme, written from docs/schemes.md and with nothing of ref/. One
 * whose name starts with "ok-" computes as it declares. Each other one computes a neighbouring
 * scheme, or has one slip. The variable KERNELS keeps only the names that start with its value. */
#include "qconform/backend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum slip {
    NO_SLIP,
    SIGNED_INPUT,          /* reads uint8 as int8 */
    SIGNED_SATURATION,     /* a uint8 output stops at 127 */
    NARROW_WEIGHT,         /* weight minus zero point is kept in int8 */
    NARROW_PAIRS,          /* two products are summed in int16, with saturation */
    FIRST_ZERO_POINT,      /* all filters take the first one's */
    PADS_WITH_ZERO,        /* in the term for the weights' zero point only */
    FLOAT_BIAS,            /* an int32 bias passes through fp32 */
    FULL_RANGE,            /* a symmetric output reaches -128 */
    CLAMP_FROM_ZERO_POINT, /* the lower bound is never below the zero point, as in ReLU6 */
    EXCLUSIVE_CLAMP,       /* the upper bound is one too low */
    NARROW_BEFORE_CLAMP,   /* the result wraps in int16 first */
    NO_LEFT_SHIFT,
    TRUNCATED_MULTIPLIER,
    HIGH_PRODUCT_AWAY, /* the first of two roundings takes ties away from zero */
    HALF_PRECISION,    /* an fp32 output has the bits of fp16 */
    NO_BATCH_BROADCAST
} slip;

typedef struct arithmetic {
    uint32_t bits, rounding;
    qc_ties ties;
    slip slip;
    qc_tier tier;
} arithmetic;

typedef struct row {
    const char *name;
    qc_op op;
    uint32_t schemes, required_schemes;
    arithmetic declared, real;
} row;

#define ANY_ACTIVATIONS (QC_SCHEME_UINT8 | QC_SCHEME_SYMMETRIC)
#define ANY_ADD (ANY_ACTIVATIONS | QC_SCHEME_CLAMP | QC_SCHEME_BROADCAST)
#define ANY_CONV (QC_SCHEME_BROADCAST - 1)
#define LITE_CONV QC_SCHEME_CLAMP | QC_SCHEME_ONE_WEIGHT_SCALE, QC_SCHEME_INT32_BIAS
#define UNSIGNED_CONV                                                                              \
    (QC_SCHEME_UINT8 | QC_SCHEME_UINT8_WEIGHTS | QC_SCHEME_WEIGHT_ZERO_POINT | QC_SCHEME_INT32_BIAS)

/* clang-format off */
#define FLOATS {0}
#define SLIP(which) {.slip = (which)}
#define EARLY {.rounding = QC_ROUNDING_AFTER_ZERO_POINT}
#define ONCE(count) {.bits = (count), .ties = QC_TIES_UPWARD}
#define FROM_FP32 {.bits = 24, .rounding = QC_ROUNDING_FP32_FACTOR, .ties = QC_TIES_UPWARD}
#define TWICE_BUT(which) {.bits = 31, .rounding = QC_ROUNDING_TWICE, .ties = QC_TIES_AWAY, .slip = (which)}
#define TWICE TWICE_BUT(NO_SLIP)
#define TWICE_UPWARD {.bits = 31, .rounding = QC_ROUNDING_TWICE, .ties = QC_TIES_UPWARD}
#define STRICT_EARLY {.rounding = QC_ROUNDING_AFTER_ZERO_POINT, .tier = QC_TIER_STRICT}

static const row rows[] = {
    {"ok-all", QC_OP_CONV, ANY_CONV, 0, FLOATS, FLOATS},
    {"ok-early", QC_OP_CONV, ANY_ACTIVATIONS, 0, EARLY, EARLY},
    {"ok-strict", QC_OP_CONV, QC_SCHEME_INT32_BIAS | QC_SCHEME_F32_OUTPUT, 0, STRICT_EARLY, STRICT_EARLY},
    {"ok-twice", QC_OP_CONV, QC_SCHEME_CLAMP, UNSIGNED_CONV | QC_SCHEME_ONE_WEIGHT_SCALE, TWICE, TWICE},
    {"ok-twice-upward", QC_OP_CONV, LITE_CONV, TWICE_UPWARD, TWICE_UPWARD},
    {"ok-once-31", QC_OP_CONV, LITE_CONV, ONCE(31), ONCE(31)},
    {"ok-once-15", QC_OP_CONV, LITE_CONV, ONCE(15), ONCE(15)},
    {"ok-fp32-factor", QC_OP_CONV, LITE_CONV, FROM_FP32, FROM_FP32},
    {"ok-floats", QC_OP_CONV, 0, QC_SCHEME_SYMMETRIC | QC_SCHEME_SYMMETRIC_WEIGHTS | QC_SCHEME_F32_OUTPUT, FLOATS, FLOATS},
    {"ok-all", QC_OP_ADD, ANY_ADD, 0, FLOATS, FLOATS},
    {"ok-early", QC_OP_ADD, ANY_ADD, 0, EARLY, EARLY},
    {"ok-twice", QC_OP_ADD, ANY_ADD, 0, TWICE, TWICE},
    {"ok-all", QC_OP_QUANTIZE, ANY_ACTIVATIONS, 0, FLOATS, FLOATS},
    {"ok-early", QC_OP_QUANTIZE, 0, QC_SCHEME_UINT8, EARLY, EARLY},
    {"ok-all", QC_OP_DEQUANTIZE, ANY_ACTIVATIONS, 0, FLOATS, FLOATS},

    {"no-once-for-twice", QC_OP_CONV, LITE_CONV, TWICE, {.bits = 31, .ties = QC_TIES_AWAY}},
    {"no-twice-for-once", QC_OP_CONV, LITE_CONV, ONCE(31), TWICE_UPWARD},
    {"no-upward-shift", QC_OP_CONV, LITE_CONV, TWICE, TWICE_UPWARD},
    {"no-high-product-away", QC_OP_CONV, LITE_CONV, TWICE, TWICE_BUT(HIGH_PRODUCT_AWAY)},
    {"no-left-shift", QC_OP_CONV, LITE_CONV, TWICE, TWICE_BUT(NO_LEFT_SHIFT)},
    {"no-truncated-multiplier", QC_OP_CONV, LITE_CONV, TWICE, TWICE_BUT(TRUNCATED_MULTIPLIER)},
    {"no-float-bias", QC_OP_CONV, LITE_CONV, TWICE, TWICE_BUT(FLOAT_BIAS)},
    {"no-narrow-before-clamp", QC_OP_CONV, LITE_CONV, TWICE, TWICE_BUT(NARROW_BEFORE_CLAMP)},
    {"no-30-bits-for-31", QC_OP_CONV, LITE_CONV, ONCE(31), ONCE(30)},
    {"no-16-bits-for-15", QC_OP_CONV, LITE_CONV, ONCE(15), ONCE(16)},
    {"no-fp32-factor", QC_OP_CONV, LITE_CONV, ONCE(24), FROM_FP32},
    {"no-floats-for-once", QC_OP_CONV, LITE_CONV, ONCE(31), {.ties = QC_TIES_UPWARD}},
    {"no-even-shift", QC_OP_CONV, LITE_CONV, ONCE(31), {.bits = 31}},
    {"no-late-for-early", QC_OP_CONV, 0, 0, EARLY, FLOATS},
    {"no-early-for-late", QC_OP_CONV, 0, QC_SCHEME_UINT8, FLOATS, EARLY},
    {"no-signed-input", QC_OP_CONV, ANY_CONV, 0, FLOATS, SLIP(SIGNED_INPUT)},
    {"no-narrow-weight", QC_OP_CONV, ANY_CONV, 0, FLOATS, SLIP(NARROW_WEIGHT)},
    {"no-narrow-pairs", QC_OP_CONV, 0, UNSIGNED_CONV, FLOATS, SLIP(NARROW_PAIRS)},
    {"no-first-zero-point", QC_OP_CONV, ANY_CONV, 0, FLOATS, SLIP(FIRST_ZERO_POINT)},
    {"no-pads-with-zero", QC_OP_CONV, ANY_CONV, 0, FLOATS, SLIP(PADS_WITH_ZERO)},
    {"no-full-range", QC_OP_CONV, ANY_CONV, 0, FLOATS, SLIP(FULL_RANGE)},
    {"no-clamp-from-zero-point", QC_OP_CONV, ANY_CONV, 0, FLOATS, SLIP(CLAMP_FROM_ZERO_POINT)},
    {"no-half-precision", QC_OP_CONV, ANY_CONV, 0, FLOATS, SLIP(HALF_PRECISION)},
    {"no-exclusive-clamp", QC_OP_ADD, ANY_ADD, 0, FLOATS, SLIP(EXCLUSIVE_CLAMP)},
    {"no-batch-broadcast", QC_OP_ADD, ANY_ADD, 0, FLOATS, SLIP(NO_BATCH_BROADCAST)},
    {"no-late-for-early", QC_OP_ADD, 0, 0, EARLY, FLOATS},
    {"no-upward-shift", QC_OP_ADD, 0, 0, TWICE, TWICE_UPWARD},
    {"no-late-for-early", QC_OP_QUANTIZE, 0, 0, EARLY, FLOATS},
    {"no-signed-saturation", QC_OP_QUANTIZE, ANY_ACTIVATIONS, 0, FLOATS, SLIP(SIGNED_SATURATION)},
    {"no-full-range", QC_OP_QUANTIZE, ANY_ACTIVATIONS, 0, FLOATS, SLIP(FULL_RANGE)},
    {"no-signed-input", QC_OP_DEQUANTIZE, ANY_ACTIVATIONS, 0, FLOATS, SLIP(SIGNED_INPUT)},
};
/* clang-format on */

#define ROW_COUNT (sizeof rows / sizeof *rows)

static size_t elements(const qc_tensor *tensor) {
    return (size_t)tensor->n * tensor->c * tensor->h * tensor->w;
}

static int32_t code_at(const qc_tensor *tensor, size_t index, const arithmetic *how) {
    return tensor->type == QC_TYPE_U8 && how->slip != SIGNED_INPUT
               ? ((const uint8_t *)tensor->data)[index]
               : ((const int8_t *)tensor->data)[index];
}

static int64_t between(int64_t value, int64_t least, int64_t most) {
    value = value < least ? least : value;
    return value > most ? most : value;
}

/* `code` has the zero point in it. */
static void store_code(const qc_stage *stage, size_t index, int64_t code, const arithmetic *how) {
    const qc_tensor *output = stage->output;
    int64_t least = output->type == QC_TYPE_U8 ? 0 : INT8_MIN;
    int64_t most =
        output->type == QC_TYPE_U8 && how->slip != SIGNED_SATURATION ? UINT8_MAX : INT8_MAX;
    least += stage->schemes & QC_SCHEME_SYMMETRIC && how->slip != FULL_RANGE;
    const bool clamps = (stage->schemes & QC_SCHEME_CLAMP) != 0;
    if (clamps) {
        least = stage->output_min;
        most = stage->output_max - (how->slip == EXCLUSIVE_CLAMP);
    }
    if (stage->relu || (clamps && how->slip == CLAMP_FROM_ZERO_POINT)) {
        least = between(output->zero_point, least, most);
    }
    code = how->slip == NARROW_BEFORE_CLAMP ? (int16_t)code : code;
    ((uint8_t *)output->data)[index] = (uint8_t)between(code, least, most);
}

static void store_steps(const qc_stage *stage, size_t index, float steps, const arithmetic *how) {
    const int32_t zero_point = stage->output->zero_point;
    const int32_t early = how->rounding & QC_ROUNDING_AFTER_ZERO_POINT ? zero_point : 0;
    const double value = fminf(fmaxf(steps + (float)early, -1024), 1024);
    const double whole = how->ties == QC_TIES_UPWARD ? floor(value + 0.5) : nearbyint(value);
    store_code(stage, index, (int64_t)whole + zero_point - early, how);
}

static void store_float(const qc_tensor *output, size_t index, float value, const arithmetic *how) {
    int exponent = 0;
    (void)frexpf(value, &exponent);
    exponent = exponent < -13 || value == 0 ? -13 : exponent;
    const float units = nearbyintf(ldexpf(fabsf(value), 11 - exponent));
    if (output->type == QC_TYPE_F16) {
        ((uint16_t *)output->data)[index] =
            (uint16_t)((value < 0 ? 0x8000 : 0) + (exponent + 13) * 1024 + (int)units);
    } else {
        const float coarse = copysignf(ldexpf(units, exponent - 11), value);
        ((float *)output->data)[index] = how->slip == HALF_PRECISION ? coarse : value;
    }
}

static int64_t divide(int64_t value, int shift, qc_ties ties) {
    if (shift <= 0 || shift > 62) {
        return shift <= 0 ? value * (INT64_C(1) << -shift) : 0;
    }
    const int64_t half = INT64_C(1) << (shift - 1);
    const int64_t lower =
        ties == QC_TIES_AWAY ? value < 0 : ties == QC_TIES_TO_EVEN && !(value >> shift & 1);
    return (value + half - lower) >> shift;
}

static int64_t scale(int64_t value, double factor, const arithmetic *how) {
    int exponent = 0;
    const double exact = ldexp(frexp(factor, &exponent), (int)how->bits);
    int64_t multiplier = how->slip == TRUNCATED_MULTIPLIER ? (int64_t)exact : llround(exact);
    if (multiplier == INT64_C(1) << how->bits) {
        multiplier /= 2;
        exponent++;
    }
    if (!(how->rounding & QC_ROUNDING_TWICE)) {
        return divide(value * multiplier, (int)how->bits - exponent, how->ties);
    }
    const int left = exponent > 0 && how->slip != NO_LEFT_SHIFT ? exponent : 0;
    const int64_t high = divide(value * (INT64_C(1) << left) * multiplier, 31,
                                how->slip == HIGH_PRODUCT_AWAY ? QC_TIES_AWAY : QC_TIES_UPWARD);
    return divide(high, exponent < 0 ? -exponent : 0, how->ties);
}

static int64_t accumulate(const qc_stage *stage, size_t index, const arithmetic *how) {
    const qc_tensor *input = stage->input;
    const qc_tensor *weights = stage->weights;
    const qc_tensor *output = stage->output;
    const size_t plane = index / output->w / output->h;
    const size_t filter = plane % output->c;
    const size_t first =
        plane / output->c * input->c + filter / (output->c / stage->groups) * weights->c;
    const int32_t *points = stage->weight_zero_points ? stage->weight_zero_points->data : NULL;
    const int32_t zero_point =
        points ? points[how->slip == FIRST_ZERO_POINT ? 0 : filter] : weights->zero_point;
    const int64_t top =
        (int64_t)(index / output->w % output->h * stage->height.stride) - stage->height.pad_before;
    const int64_t left =
        (int64_t)(index % output->w * stage->width.stride) - stage->width.pad_before;
    int64_t sum = 0;
    int64_t pair = 0;
    size_t at = filter * weights->c * weights->h * weights->w;
    for (size_t channel = first; channel < first + weights->c; channel++) {
        for (int64_t tap_y = 0; tap_y < weights->h; tap_y++) {
            for (int64_t tap_x = 0; tap_x < weights->w; tap_x++, at++) {
                const int64_t y = top + tap_y * stage->height.dilation;
                const int64_t x = left + tap_x * stage->width.dilation;
                const int64_t weight = code_at(weights, at, how) - zero_point;
                if (y >= 0 && y < input->h && x >= 0 && x < input->w) {
                    pair += (code_at(input, (channel * input->h + y) * input->w + x, how) -
                             input->zero_point) *
                            (how->slip == NARROW_WEIGHT ? (int8_t)weight : weight);
                } else if (how->slip == PADS_WITH_ZERO) {
                    pair += (int64_t)input->zero_point * zero_point;
                }
                if (how->slip == NARROW_PAIRS && at % 2 == 1) {
                    sum += between(pair, INT16_MIN, INT16_MAX);
                    pair = 0;
                }
            }
        }
    }
    return sum + pair;
}

static void conv(const qc_stage *stage, size_t index, const arithmetic *how) {
    const qc_tensor *output = stage->output;
    const size_t filter = index / output->w / output->h % output->c;
    const float input_scale = stage->input->scale;
    const float weight_scale = ((const float *)stage->weight_scales->data)[filter];
    int64_t sum = accumulate(stage, index, how);
    float bias = 0;
    if (stage->bias && stage->bias->type == QC_TYPE_I32) {
        const int32_t whole = ((const int32_t *)stage->bias->data)[filter];
        sum += how->slip == FLOAT_BIAS ? (int64_t)(float)whole : whole;
    } else if (stage->bias) {
        bias = ((const float *)stage->bias->data)[filter];
    }
    /* A real kernel has only 32 bits. */
    sum = (int32_t)sum;
    const float real = (how->tier == QC_TIER_STRICT ? (float)sum * input_scale * weight_scale
                                                    : (float)sum * (input_scale * weight_scale)) +
                       bias;
    if (output->type == QC_TYPE_F32 || output->type == QC_TYPE_F16) {
        store_float(output, index, stage->relu ? fmaxf(real, 0) : real, how);
    } else if (how->bits == 0) {
        store_steps(stage, index, real * output->inverse_scale, how);
    } else {
        const double factor = how->rounding & QC_ROUNDING_FP32_FACTOR
                                  ? input_scale * weight_scale * output->inverse_scale
                                  : (double)input_scale * weight_scale / output->scale;
        store_code(stage, index, scale(sum, factor, how) + output->zero_point, how);
    }
}

static void add(const qc_stage *stage, size_t index, const arithmetic *how) {
    const qc_tensor *a = stage->input;
    const qc_tensor *b = stage->input_b;
    const size_t n =
        b->n == 1 || (how->slip == NO_BATCH_BROADCAST && stage->schemes & QC_SCHEME_BROADCAST)
            ? 0
            : index / a->w / a->h / a->c;
    const size_t c = b->c == 1 ? 0 : index / a->w / a->h % a->c;
    const size_t h = b->h == 1 ? 0 : index / a->w % a->h;
    const size_t w = b->w == 1 ? 0 : index % a->w;
    const int64_t steps_a = code_at(a, index, how) - a->zero_point;
    const int64_t steps_b = code_at(b, ((n * b->c + c) * b->h + h) * b->w + w, how) - b->zero_point;
    if (how->bits == 0) {
        const float sum = (float)steps_a * a->scale + (float)steps_b * b->scale;
        store_steps(stage, index, sum * stage->output->inverse_scale, how);
        return;
    }
    const double common = 2.0 * fmaxf(a->scale, b->scale);
    const int64_t sum = scale(steps_a * (1 << 20), a->scale / common, how) +
                        scale(steps_b * (1 << 20), b->scale / common, how);
    const int64_t steps = scale(sum, common / (0x1p20 * stage->output->scale), how);
    store_code(stage, index, steps + stage->output->zero_point, how);
}

static void run_stage(const qc_stage *stage) {
    const arithmetic *how = stage->kernel->user;
    const qc_tensor *input = stage->input;
    for (size_t index = 0; index < elements(stage->output); index++) {
        if (stage->kernel->op == QC_OP_CONV) {
            conv(stage, index, how);
        } else if (stage->kernel->op == QC_OP_ADD) {
            add(stage, index, how);
        } else if (stage->kernel->op == QC_OP_QUANTIZE) {
            store_steps(stage, index,
                        ((const float *)input->data)[index] * stage->output->inverse_scale, how);
        } else {
            const int32_t steps = code_at(input, index, how) - input->zero_point;
            store_float(stage->output, index, (float)steps * input->scale, how);
        }
    }
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)message;
    const qc_problem *problem = prepared;
    for (uint32_t index = 0; index < problem->stage_count; index++) {
        run_stage(problem->stages[index]);
    }
    return QC_OK;
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    found(user, &(qc_device_info){.struct_size = sizeof(qc_device_info), .name = "Schemes"});
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    (void)parameters;
    *session = NULL;
    return list_devices(found, user, message);
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    (void)message;
    *prepared = (void *)problem;
    return QC_OK;
}

static void do_nothing(void *handle) {
    (void)handle;
}

const qc_backend *qconform_backend(void) {
    static qc_kernel kernels[ROW_COUNT];
    static const qc_kernel *listed[ROW_COUNT];
    static qc_catalogue catalogue = {sizeof catalogue, listed, 0, QC_CATALOGUE_CHAINS};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = QC_INTERFACE_VERSION,
                                       .name = "schemes",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_device,
                                       .close = do_nothing,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = do_nothing};
    const char *wanted = getenv("KERNELS");
    catalogue.kernel_count = 0;
    for (size_t index = 0; index < ROW_COUNT; index++) {
        const row *one = &rows[index];
        kernels[index] = (qc_kernel){.struct_size = sizeof(qc_kernel),
                                     .name = one->name,
                                     .op = one->op,
                                     .input_layouts = QC_BIT(QC_LAYOUT_NCHW),
                                     .output_layouts = QC_BIT(QC_LAYOUT_NCHW),
                                     .flags = QC_KERNEL_NO_ALPHA,
                                     .tier = one->declared.tier,
                                     .ties = one->declared.ties,
                                     .family = "cpu",
                                     .user = &one->real,
                                     .multiplier_bits = one->declared.bits,
                                     .schemes = one->schemes,
                                     .required_schemes = one->required_schemes,
                                     .rounding = one->declared.rounding};
        if (!wanted || strncmp(one->name, wanted, strlen(wanted)) == 0) {
            listed[catalogue.kernel_count++] = &kernels[index];
        }
    }
    return &backend;
}
