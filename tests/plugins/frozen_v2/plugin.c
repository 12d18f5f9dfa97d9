/* A backend of interface version 2, beside that version's header. Every later release must run it,
 * so neither file may change. It uses what that version added: schemes, a rounding rule, limits,
 * `takes`, `resize`, `compile`, the four new ops, and the last member of each struct that grew.
 *
 * Options: bug=groups gives each group of a linear the first one's scale; bug=unable has no pack4.
 */
#include "qconform/backend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_OUTPUT_WIDTH 256

static struct {
    const qc_observer *observer;
    bool mixes_groups, lacks_pack4, compile_only;
    uint32_t built_ops;
} session_state;

typedef struct prepared_problem {
    const qc_problem *problem; /* the latest that it was resized to */
} prepared_problem;

/* ---- Tensors, all of which are row-major ---- */

static size_t elements(const qc_tensor *tensor) {
    return (size_t)tensor->n * tensor->c * tensor->h * tensor->w;
}

static double load(const qc_tensor *tensor, size_t index) {
    switch (tensor->type) {
    case QC_TYPE_I8:
        return ((const int8_t *)tensor->data)[index];
    case QC_TYPE_U8:
        return ((const uint8_t *)tensor->data)[index];
    case QC_TYPE_I32:
        return ((const int32_t *)tensor->data)[index];
    default:
        return ((const float *)tensor->data)[index];
    }
}

static void store_code(const qc_stage *stage, size_t index, double code) {
    const double clamped = fmin(fmax(code, stage->output_min), stage->output_max);
    ((uint8_t *)stage->output->data)[index] = (uint8_t)(int32_t)clamped;
}

/* ---- conv and deconv, as TensorFlow Lite rounds them ---- */

/* The input that a tap of an output reads, or -1. */
static int64_t input_of(const qc_stage *stage, qc_window window, int64_t output, int64_t tap,
                        int64_t inputs) {
    int64_t input = output * window.stride - window.pad_before + tap * window.dilation;
    if (stage->kernel->op == QC_OP_DECONV) {
        const int64_t spread = output + window.pad_before - tap * window.dilation;
        input = spread % window.stride == 0 ? spread / window.stride : -1;
    }
    return input >= 0 && input < inputs ? input : -1;
}

static double accumulate(const qc_stage *stage, size_t image, size_t filter, size_t row,
                         size_t column) {
    const qc_tensor *input = stage->input;
    const qc_tensor *weights = stage->weights;
    const size_t first_plane =
        image * input->c + filter / (weights->n / stage->groups) * weights->c;
    const size_t taps = (size_t)weights->h * weights->w;
    const double weight_zero =
        stage->weight_zero_points ? load(stage->weight_zero_points, filter) : weights->zero_point;
    double sum = stage->bias ? load(stage->bias, filter) : 0;
    for (size_t tap = 0; tap < taps; tap++) {
        const int64_t y =
            input_of(stage, stage->height, (int64_t)row, (int64_t)(tap / weights->w), input->h);
        const int64_t x =
            input_of(stage, stage->width, (int64_t)column, (int64_t)(tap % weights->w), input->w);
        for (size_t k = 0; y >= 0 && x >= 0 && k < weights->c; k++) {
            sum += (load(input, ((first_plane + k) * input->h + y) * input->w + x) -
                    input->zero_point) *
                   (load(weights, (filter * weights->c + k) * taps + tap) - weight_zero);
        }
    }
    return sum;
}

static double round_twice(double sum, double factor) {
    int exponent = 0;
    int64_t multiplier = (int64_t)floor(ldexp(frexp(factor, &exponent), 31) + 0.5);
    if (multiplier == INT64_C(1) << 31) {
        multiplier /= 2;
        exponent++;
    }
    const int64_t product = (int64_t)ldexp(sum, exponent > 0 ? exponent : 0) * multiplier;
    const int64_t high = (product + (INT64_C(1) << 30)) >> 31;
    return round(ldexp((double)high, exponent < 0 ? exponent : 0));
}

static void convolve(const qc_stage *stage) {
    const qc_tensor *output = stage->output;
    const size_t plane = (size_t)output->h * output->w;
    for (size_t index = 0; index < elements(output); index++) {
        const size_t filter = index / plane % output->c;
        const double sum = accumulate(stage, index / plane / output->c, filter,
                                      index % plane / output->w, index % output->w);
        const double factor =
            stage->input->scale * load(stage->weight_scales, filter) / output->scale;
        store_code(stage, index, round_twice(sum, factor) + output->zero_point);
    }
}

/* ---- The ops of matrices ---- */

static int nibble_shift(const qc_stage *stage, size_t position) {
    return (position % 2 == 1) != ((stage->schemes & QC_SCHEME_HIGH_NIBBLE_FIRST) != 0) ? 4 : 0;
}

static double weight_at(const qc_stage *stage, size_t filter, size_t k) {
    const qc_tensor *weights = stage->weights;
    const int code = (int)load(weights, filter * weights->w + k / 2) >> nibble_shift(stage, k) & 15;
    const size_t first = filter * stage->weight_scales->w;
    const size_t group = first + k / stage->group_size;
    return (code - weights->zero_point) *
               load(stage->weight_scales, session_state.mixes_groups ? first : group) +
           (stage->weight_offsets ? load(stage->weight_offsets, group) : 0);
}

static void multiply(const qc_stage *stage) {
    const size_t depth = stage->input->w;
    for (size_t index = 0; index < elements(stage->output); index++) {
        const size_t row = index / stage->output->w;
        const size_t filter = index % stage->output->w;
        const double zero = stage->input_zero_points ? load(stage->input_zero_points, row) : 0;
        double sum = 0;
        for (size_t k = 0; k < depth; k++) {
            sum += (load(stage->input, row * depth + k) - zero) * weight_at(stage, filter, k);
        }
        sum *= load(stage->input_scales, row);
        ((float *)stage->output->data)[index] = (float)(stage->relu ? fmax(sum, 0) : sum);
    }
}

static void quantize_rows(const qc_stage *stage) {
    const size_t width = stage->input->w;
    for (size_t row = 0; row < elements(stage->output_scales); row++) {
        double least = 0;
        double most = 0;
        for (size_t index = row * width; index < (row + 1) * width; index++) {
            least = fmin(least, load(stage->input, index));
            most = fmax(most, load(stage->input, index));
        }
        const float scale = most > least ? (float)((most - least) / 255) : 1;
        const double zero = rint(stage->output_min - least / scale);
        ((float *)stage->output_scales->data)[row] = scale;
        ((int32_t *)stage->output_zero_points->data)[row] = (int32_t)zero;
        for (size_t index = row * width; index < (row + 1) * width; index++) {
            store_code(stage, index, rint(load(stage->input, index) / scale) + zero);
        }
    }
}

static void pack_nibbles(const qc_stage *stage) {
    const size_t width = stage->input->w;
    uint8_t *bytes = memset(stage->output->data, 0, elements(stage->output));
    for (size_t index = 0; index < elements(stage->input); index++) {
        bytes[index / width * stage->output->w + index % width / 2] |=
            ((int)load(stage->input, index) & 15) << nibble_shift(stage, index % width);
    }
}

/* ---- The catalogue ---- */

#define KERNEL(kernel_op)                                                                          \
    .struct_size = sizeof(qc_kernel), .name = "loops", .op = (kernel_op), .since = 2,              \
    .input_layouts = QC_BIT(QC_LAYOUT_NCHW), .output_layouts = QC_BIT(QC_LAYOUT_NCHW)

#define ROUNDS_TWICE .multiplier_bits = 31, .rounding = QC_ROUNDING_TWICE, .ties = QC_TIES_AWAY

static const qc_kernel conv = {
    KERNEL(QC_OP_CONV),
    ROUNDS_TWICE,
    .flags = QC_KERNEL_RESIZES,
    .required_schemes = QC_SCHEME_INT32_BIAS,
    .schemes = QC_SCHEME_UINT8 | QC_SCHEME_UINT8_WEIGHTS | QC_SCHEME_WEIGHT_ZERO_POINT |
               QC_SCHEME_CHANNEL_ZERO_POINTS | QC_SCHEME_CLAMP,
    .needs = QC_NEEDS_EQUAL_PADS,
    .output_channel_multiple = 4,
    .most_taps = 5,
};

static const qc_kernel deconv = {
    KERNEL(QC_OP_DECONV),
    ROUNDS_TWICE,
    .flags = QC_KERNEL_NO_EXTREME_SCALES,
    .required_schemes = QC_SCHEME_INT32_BIAS,
    .needs = QC_NEEDS_INPUT_ZERO_POINT | QC_NEEDS_NO_OUTPUT_PADDING,
    .input_zero_point = -128,
    .most_stride = 2,
};

static const qc_kernel linear = {
    KERNEL(QC_OP_LINEAR),
    .flags = QC_KERNEL_NO_BIAS,
    .required_schemes = QC_SCHEME_UINT4_WEIGHTS | QC_SCHEME_WEIGHT_GROUPS | QC_SCHEME_ROW_SCALES |
                        QC_SCHEME_F32_OUTPUT,
    .schemes = QC_SCHEME_HIGH_NIBBLE_FIRST | QC_SCHEME_WEIGHT_OFFSETS | QC_SCHEME_SIGNED_SCALES,
    .needs = QC_NEEDS_WHOLE_GROUPS,
    .group_sizes = QC_BIT(32 / 32) | QC_BIT(96 / 32),
};

static const qc_kernel dynquant = {KERNEL(QC_OP_DYNQUANT), .schemes = QC_SCHEME_UINT8};

static const qc_kernel pack4 = {
    KERNEL(QC_OP_PACK4),
    .required_schemes = QC_SCHEME_INT4_WEIGHTS | QC_SCHEME_UINT4_WEIGHTS,
    .schemes = QC_SCHEME_HIGH_NIBBLE_FIRST,
};

static bool takes(const qc_problem *problem, qc_message *message) {
    for (uint32_t index = 0; index < problem->stage_count; index++) {
        const qc_stage *stage = problem->stages[index];
        if (stage->kernel == &conv && stage->output->w > MOST_OUTPUT_WIDTH) {
            qc_message_set(message, "an output is at most %d wide", MOST_OUTPUT_WIDTH);
            return false;
        }
    }
    return true;
}

/* ---- The calls ---- */

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    const qc_heap heaps[] = {{UINT64_C(1) << 32, true}, {UINT64_C(1) << 20, false}};
    found(user, &(qc_device_info){
                    .struct_size = sizeof(qc_device_info),
                    .name = "Frozen",
                    .driver_version = "2.0",
                    .features = (const char *[]){"loops", "unused", NULL},
                    .code_hash = "f0f2",
                    .memory_bytes = heaps[0].bytes,
                    .accelerated = (const char *[]){"integerDotProduct8BitSigned", NULL},
                    .subgroup_size = 8,
                    .min_subgroup_size = 4,
                    .max_subgroup_size = 16,
                    .heaps = heaps,
                    .heap_count = 2,
                });
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    memset(&session_state, 0, sizeof session_state);
    session_state.observer = parameters->observer;
    session_state.compile_only = parameters->compile_only;
    for (size_t index = 0; parameters->options[index]; index++) {
        const char *option = parameters->options[index];
        bool *bug = strcmp(option, "bug=groups") == 0   ? &session_state.mixes_groups
                    : strcmp(option, "bug=unable") == 0 ? &session_state.lacks_pack4
                                                        : NULL;
        if (!bug) {
            qc_message_set(message, "%s is no option", option);
            return QC_REFUSED;
        }
        *bug = true;
    }
    *session = &session_state;
    return list_devices(found, user, message);
}

static void close_device(void *session) {
    (void)session;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    if (!takes(problem, message)) {
        return QC_ERROR;
    }
    if (session_state.lacks_pack4 && problem->stages[0]->kernel == &pack4) {
        qc_message_set(message, "no loop for pack4");
        return QC_UNABLE;
    }
    prepared_problem *made = malloc(sizeof *made);
    if (!made) {
        qc_message_set(message, "no memory for a problem");
        return QC_OUT_OF_MEMORY;
    }
    made->problem = problem;
    *prepared = made;
    const qc_observer *observer = session_state.observer;
    observer->uses_features(observer->user, (const char *[]){"loops", NULL});
    return QC_OK;
}

static qc_outcome resize(void *prepared, const qc_problem *problem, qc_message *message) {
    (void)message;
    ((prepared_problem *)prepared)->problem = problem;
    return QC_OK;
}

static qc_outcome execute(void *prepared, qc_message *message) {
    if (session_state.compile_only) {
        qc_message_set(message, "this session was opened only to compile");
        return QC_ERROR;
    }
    const qc_problem *problem = ((const prepared_problem *)prepared)->problem;
    for (uint32_t index = 0; index < problem->stage_count; index++) {
        const qc_stage *stage = problem->stages[index];
        (stage->kernel == &linear     ? multiply
         : stage->kernel == &dynquant ? quantize_rows
         : stage->kernel == &pack4    ? pack_nibbles
                                      : convolve)(stage);
    }
    return QC_OK;
}

/* One pipeline for each op, with figures that a test can recognize. */
static qc_outcome compile(void *prepared, const qc_compile_parameters *parameters,
                          qc_message *message) {
    (void)message;
    const qc_op op = ((const prepared_problem *)prepared)->problem->stages[0]->kernel->op;
    if (parameters->again || !(session_state.built_ops & QC_BIT(op))) {
        session_state.built_ops |= QC_BIT(op);
        char name[16];
        (void)snprintf(name, sizeof name, "op%d", (int)op);
        const qc_built_pipeline built = {
            .struct_size = sizeof built,
            .name = name,
            .seconds = 0.5,
            .statistics = &(qc_statistic){"Instructions", 100 + op},
            .statistic_count = 1,
            .products = (const char *[]){"integerDotProduct8BitSigned", NULL},
            .machine_code = "v_dot4_i32_i8 v0, v1, v2, v0\n",
        };
        parameters->built(parameters->user, &built);
    }
    return QC_OK;
}

const qc_backend *qconform_backend(void) {
    static const qc_kernel *const kernels[] = {&conv, &deconv, &linear, &dynquant, &pack4};
    static const qc_catalogue catalogue = {sizeof catalogue, kernels, 5, QC_CATALOGUE_CHAINS};
    static const qc_backend backend = {
        .struct_size = sizeof backend,
        .interface_version = QC_INTERFACE_VERSION,
        .name = "frozen",
        .version = "2",
        .catalogue = &catalogue,
        .list_devices = list_devices,
        .open = open_device,
        .close = close_device,
        .prepare = prepare,
        .execute = execute,
        .release = free,
        .takes = takes,
        .resize = resize,
        .compile = compile,
    };
    return &backend;
}
