/* linear, dynquant and pack4 on the CPU, written from docs/linear.md and with nothing of ref/. A
 * kernel whose name starts with "ok-" computes in one of the legal ways, and each other one has one
 * slip. The variable KERNELS keeps only the names that start with one of its words. */
#include "qconform/backend.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum method {
    /* linear */
    DEQUANTIZED, /* both operands become floats first */
    BY_BLOCKS,   /* the codes of 32 steps are summed, and then scaled */
    EXPANDED,    /* codes and zero points are multiplied apart, in floats */
    /* dynquant */
    DIVIDING,
    INVERSE /* multiplies by levels / range, and takes the zero point from the greatest value */
} method;

typedef enum slip {
    NO_SLIP,
    SWAPPED_NIBBLES,
    UNSIGNED_NIBBLES,
    ZERO_POINT_OF_7,
    FIRST_GROUPS_SCALE,
    LAST_GROUPS_SCALE, /* only a partial last group takes the one before it */
    FIRST_ROWS_SCALE,
    NO_INPUT_ZERO_POINT,
    NO_OFFSET,
    NO_DEPTH_TAIL,
    SPARE_NIBBLE, /* that of an odd depth is used, or left unclear */
    SHARED_WEIGHTS,
    SHARED_SUMS, /* of the weights, with which it corrects for the input's zero point */
    UNSIGNED_SCALES,
    HALF_SUMS,
    HALF_SCALES,
    RANGE_WITHOUT_ZERO,
    LOST_LAST_INPUT,
    ONE_MORE_LEVEL,
    TRUNCATION,
    ZERO_BY_ZERO
} slip;

typedef struct row {
    const char *name;
    qc_op op;
    method method;
    slip slip;
    int direction; /* in which floats round; 0 is to the nearest */
} row;

static const row rows[] = {
    {"ok-dequantized", QC_OP_LINEAR, DEQUANTIZED, NO_SLIP, 0},
    {"ok-dequantized-up", QC_OP_LINEAR, DEQUANTIZED, NO_SLIP, FE_UPWARD},
    {"ok-blocks", QC_OP_LINEAR, BY_BLOCKS, NO_SLIP, 0},
    {"ok-expanded-down", QC_OP_LINEAR, EXPANDED, NO_SLIP, FE_DOWNWARD},
    {"ok-dividing", QC_OP_DYNQUANT, DIVIDING, NO_SLIP, 0},
    {"ok-inverse-up", QC_OP_DYNQUANT, INVERSE, NO_SLIP, FE_UPWARD},
    {"ok-inverse-down", QC_OP_DYNQUANT, INVERSE, NO_SLIP, FE_DOWNWARD},
    {"ok-packing", QC_OP_PACK4, DEQUANTIZED, NO_SLIP, 0},
#define SLIP(name, op, which)                                                                      \
    { name, QC_OP_##op, BY_BLOCKS, which, 0 }
    SLIP("swapped-nibbles", LINEAR, SWAPPED_NIBBLES),
    SLIP("unsigned-nibbles", LINEAR, UNSIGNED_NIBBLES),
    SLIP("zero-point-of-7", LINEAR, ZERO_POINT_OF_7),
    SLIP("first-groups-scale", LINEAR, FIRST_GROUPS_SCALE),
    SLIP("last-groups-scale", LINEAR, LAST_GROUPS_SCALE),
    SLIP("first-rows-scale", LINEAR, FIRST_ROWS_SCALE),
    SLIP("no-input-zero-point", LINEAR, NO_INPUT_ZERO_POINT),
    SLIP("no-offset", LINEAR, NO_OFFSET),
    SLIP("no-depth-tail", LINEAR, NO_DEPTH_TAIL),
    SLIP("spare-nibble", LINEAR, SPARE_NIBBLE),
    SLIP("shared-weights", LINEAR, SHARED_WEIGHTS),
    SLIP("shared-sums", LINEAR, SHARED_SUMS),
    SLIP("unsigned-scales", LINEAR, UNSIGNED_SCALES),
    SLIP("half-sums", LINEAR, HALF_SUMS),
    SLIP("half-scales", LINEAR, HALF_SCALES),
    SLIP("range-without-zero", DYNQUANT, RANGE_WITHOUT_ZERO),
    SLIP("lost-last-input", DYNQUANT, LOST_LAST_INPUT),
    SLIP("one-more-level", DYNQUANT, ONE_MORE_LEVEL),
    SLIP("truncation", DYNQUANT, TRUNCATION),
    SLIP("zero-by-zero", DYNQUANT, ZERO_BY_ZERO),
    SLIP("half-scale", DYNQUANT, HALF_SCALES),
    SLIP("packed-swapped", PACK4, SWAPPED_NIBBLES),
    SLIP("packed-spare-nibble", PACK4, SPARE_NIBBLE),
};

#define ROW_COUNT (sizeof rows / sizeof *rows)
#define NIBBLES (QC_SCHEME_INT4_WEIGHTS | QC_SCHEME_UINT4_WEIGHTS)

static const row *row_of(const qc_stage *stage) {
    return stage->kernel->user;
}

static bool slips(const qc_stage *stage, slip which) {
    return row_of(stage)->slip == which;
}

static float to_11_bits(float value) {
    int exponent = 0;
    const float digits = truncf(ldexpf(frexpf(value, &exponent), 11));
    return ldexpf(digits, exponent - 11);
}

static float load(const qc_tensor *tensor, size_t index) {
    switch (tensor->type) {
    case QC_TYPE_I8:
        return ((const int8_t *)tensor->data)[index];
    case QC_TYPE_U8:
        return ((const uint8_t *)tensor->data)[index];
    case QC_TYPE_I32:
        return (float)((const int32_t *)tensor->data)[index];
    case QC_TYPE_F32:
        return ((const float *)tensor->data)[index];
    default: {
        const int bits = ((const uint16_t *)tensor->data)[index];
        const int exponent = bits >> 10 & 31;
        const float size =
            ldexpf((float)(bits % 1024 + (exponent ? 1024 : 0)), (exponent ? exponent : 1) - 25);
        return bits >> 15 ? -size : size;
    }
    }
}

/* fp16 is rounded toward zero, and its denormals are flushed. */
static void store(const qc_tensor *tensor, size_t index, float value) {
    if (tensor->type == QC_TYPE_F32) {
        ((float *)tensor->data)[index] = value;
    } else if (tensor->type == QC_TYPE_I32) {
        ((int32_t *)tensor->data)[index] = (int32_t)value;
    } else if (tensor->type == QC_TYPE_F16) {
        uint32_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        const uint32_t size = fabsf(value) < 0x1p-14F ? 0 : ((bits << 1 >> 1) - (112U << 23)) >> 13;
        ((uint16_t *)tensor->data)[index] = (uint16_t)(bits >> 31 << 15 | size);
    } else {
        ((uint8_t *)tensor->data)[index] = (uint8_t)(int32_t)value;
    }
}

/* To even, in whichever direction floats round. */
static float nearest(float value) {
    return value - remainderf(value, 1);
}

/* ---- linear ---- */

static float weight_code(const qc_stage *stage, size_t line, size_t k) {
    const qc_tensor *weights = stage->weights;
    if (!(stage->schemes & NIBBLES)) {
        return load(weights, line * weights->w + k);
    }
    const int byte = (int)load(weights, line * weights->w + k / 2);
    const bool high_first = (stage->schemes & QC_SCHEME_HIGH_NIBBLE_FIRST) != 0;
    const int nibble =
        (k % 2 != high_first) != slips(stage, SWAPPED_NIBBLES) ? byte / 16 : byte % 16;
    const bool is_signed =
        stage->schemes & QC_SCHEME_INT4_WEIGHTS && !slips(stage, UNSIGNED_NIBBLES);
    return (float)(is_signed && nibble > 7 ? nibble - 16 : nibble);
}

typedef struct parameters {
    float zero_point, scale, offset;
} parameters;

static parameters of_weights(const qc_stage *stage, size_t output, size_t k) {
    const size_t size = stage->group_size;
    const size_t index = size ? output * stage->weight_scales->w + k / size : output;
    size_t scale = size && slips(stage, FIRST_GROUPS_SCALE) ? index - k / size : index;
    scale -= size && k >= size && k + size > stage->input->w && slips(stage, LAST_GROUPS_SCALE);
    parameters found = {(float)stage->weights->zero_point, load(stage->weight_scales, scale), 0};
    if (stage->weight_zero_points) {
        found.zero_point = load(stage->weight_zero_points, index);
    } else if (found.zero_point == 8 && slips(stage, ZERO_POINT_OF_7)) {
        found.zero_point = 7;
    }
    if (stage->weight_offsets && !slips(stage, NO_OFFSET)) {
        found.offset = load(stage->weight_offsets, index);
    }
    found.scale = slips(stage, HALF_SCALES) ? to_11_bits(found.scale) : found.scale;
    found.scale = slips(stage, UNSIGNED_SCALES) ? fabsf(found.scale) : found.scale;
    return found;
}

static parameters of_input(const qc_stage *stage, size_t line, size_t k) {
    const qc_tensor *scales = stage->input_scales;
    if (!scales) {
        return (parameters){(float)stage->input->zero_point, stage->input->scale, 0};
    }
    const size_t block = stage->schemes & QC_SCHEME_BLOCK_SCALES ? k / QC_BLOCK_SIZE : 0;
    const size_t index = line * scales->w + block;
    const bool shifts = stage->input_zero_points && !slips(stage, NO_INPUT_ZERO_POINT);
    return (parameters){shifts ? load(stage->input_zero_points, index) : 0,
                        load(scales, slips(stage, FIRST_ROWS_SCALE) ? block : index), 0};
}

static size_t weight_line(const qc_stage *stage, size_t line, size_t output) {
    const bool batched = stage->weights->n > 1 && !slips(stage, SHARED_WEIGHTS);
    return (batched ? line / stage->input->h * stage->weights->h : 0) + output;
}

/* Adds up to 32 steps of the depth to the sum. */
static float add_block(const qc_stage *stage, size_t line, size_t output, size_t first, float sum) {
    const size_t depth = stage->input->w;
    const size_t end = slips(stage, NO_DEPTH_TAIL) ? depth / 8 * 8 : depth;
    const parameters a = of_input(stage, line, first);
    const parameters w = of_weights(stage, output, first);
    const method way = row_of(stage)->method;
    const float shift = way == EXPANDED ? 0 : 1;
    const size_t weights = weight_line(stage, line, output);
    float products = 0;
    float inputs = 0;
    float codes = 0;
    float count = 0;
    for (size_t k = first; k < first + 32 && k < end; k++) {
        const float input = load(stage->input, line * depth + k) - shift * a.zero_point;
        const float code = weight_code(stage, weights, k) - shift * w.zero_point;
        if (way == DEQUANTIZED) {
            sum += input * a.scale * (code * w.scale + w.offset);
        }
        products += input * code;
        inputs += input;
        codes += code;
        count++;
    }
    if (slips(stage, SPARE_NIBBLE) && stage->schemes & NIBBLES && depth % 2 && first + 32 > depth) {
        products += weight_code(stage, weights, depth);
    }
    if (way == EXPANDED) {
        sum += products * w.scale * a.scale;
        sum -= codes * w.scale * (a.zero_point * a.scale);
        const float constant = w.offset - w.zero_point * w.scale;
        return sum + (inputs * a.scale - count * a.zero_point * a.scale) * constant;
    }
    return way == BY_BLOCKS ? sum + (products * w.scale + inputs * w.offset) * a.scale : sum;
}

static int32_t accumulate(const qc_stage *stage, size_t line, size_t output) {
    const int32_t zero_point = (int32_t)of_weights(stage, output, 0).zero_point;
    const size_t weights = weight_line(stage, line, output);
    const size_t summed = slips(stage, SHARED_SUMS) ? output : weights;
    int64_t sum = 0;
    for (size_t k = 0; k < stage->input->w; k++) {
        sum += (int64_t)load(stage->input, line * stage->input->w + k) *
               ((int32_t)weight_code(stage, weights, k) - zero_point);
        sum -= stage->input->zero_point * ((int64_t)weight_code(stage, summed, k) - zero_point);
    }
    return (int32_t)sum;
}

static void run_linear(const qc_stage *stage, size_t line, size_t output) {
    const uint32_t of_float_sums =
        2 * QC_SCHEME_BLOCK_SCALES - QC_SCHEME_INT4_WEIGHTS - QC_SCHEME_BATCHED_WEIGHTS;
    const qc_tensor *out = stage->output;
    const size_t index = line * out->w + output;
    const bool whole_bias = stage->bias && stage->bias->type == QC_TYPE_I32;
    float result = 0;
    if (stage->schemes & of_float_sums) {
        for (size_t first = 0; first < stage->input->w; first += 32) {
            result = add_block(stage, line, output, first, result);
            result = slips(stage, HALF_SUMS) ? to_11_bits(result) : result;
        }
    } else {
        const int32_t sum = accumulate(stage, line, output) +
                            (whole_bias ? ((const int32_t *)stage->bias->data)[output] : 0);
        if (out->type == QC_TYPE_I32) {
            ((int32_t *)out->data)[index] = sum;
            return;
        }
        result = (float)sum * stage->input->scale * load(stage->weight_scales, output);
    }
    result += stage->bias && !whole_bias ? load(stage->bias, output) : 0;
    result = stage->relu ? fmaxf(result, 0) : result;
    if (out->type == QC_TYPE_I8 || out->type == QC_TYPE_U8) {
        result = nearest(result * out->inverse_scale) + (float)out->zero_point;
        result = fminf(fmaxf(result, (float)stage->output_min), (float)stage->output_max);
    }
    store(out, index, result);
}

/* ---- dynquant and pack4 ---- */

static void quantize_block(const qc_stage *stage, size_t block, size_t first, size_t count) {
    const bool symmetric = !stage->output_zero_points;
    const bool inverse = row_of(stage)->method == INVERSE;
    const float most = stage->output->type == QC_TYPE_U8 ? 255 : 127;
    const float least = symmetric ? -most : most - 255;
    float low = slips(stage, RANGE_WITHOUT_ZERO) ? load(stage->input, first) : 0;
    float high = low;
    for (size_t at = 0; at + (count % 32 && slips(stage, LOST_LAST_INPUT)) < count; at++) {
        low = fminf(low, load(stage->input, first + at));
        high = fmaxf(high, load(stage->input, first + at));
    }
    const float range = symmetric ? fmaxf(-low, high) : high - low;
    const float levels = (symmetric ? 127.0F : 255.0F) + (float)slips(stage, ONE_MORE_LEVEL);
    float scale = inverse ? range * (1 / levels) : range / levels;
    /* The inverse goes by the scale before it is stored, and a division by the stored one. */
    const bool is_half = stage->output_scales->type == QC_TYPE_F16 || slips(stage, HALF_SCALES);
    scale = is_half ? to_11_bits(scale) : scale;
    scale = range == 0 && !inverse ? 1 : scale;
    const float factor = range == 0 ? 0 : levels / range;
    const float wanted = inverse ? most - high * factor : least - low / scale;
    const float zero_point = symmetric ? 0 : fminf(fmaxf(nearest(wanted), least), most);
    store(stage->output_scales, block, slips(stage, ZERO_BY_ZERO) ? scale * range / range : scale);
    if (!symmetric) {
        store(stage->output_zero_points, block, zero_point);
    }
    for (size_t index = first; index < first + count; index++) {
        const float input = load(stage->input, index);
        const float steps = slips(stage, TRUNCATION) ? truncf(input / scale) : input / scale;
        const float code =
            inverse ? roundf(input * factor + zero_point) : nearest(steps) + zero_point;
        store(stage->output, index, fminf(fmaxf(code, least), most));
    }
}

static void run_dynquant(const qc_stage *stage, size_t line) {
    const size_t width = stage->input->w;
    const size_t size = stage->schemes & QC_SCHEME_BLOCK_SCALES ? QC_BLOCK_SIZE : width;
    for (size_t k = 0; k < width; k += size) {
        quantize_block(stage, line * stage->output_scales->w + k / size, line * width + k,
                       width - k < size ? width - k : size);
    }
}

static void run_pack4(const qc_stage *stage, size_t line, size_t pair) {
    const size_t first = line * stage->input->w + 2 * pair;
    const bool has_second = 2 * pair + 1 < stage->input->w || slips(stage, SPARE_NIBBLE);
    const int a = (int)load(stage->input, first) & 15;
    const int b = has_second ? (int)load(stage->input, first + 1) & 15 : 0;
    const bool high_first = (stage->schemes & QC_SCHEME_HIGH_NIBBLE_FIRST) != 0;
    store(stage->output, line * stage->output->w + pair,
          (float)(high_first != slips(stage, SWAPPED_NIBBLES) ? 16 * a + b : a + 16 * b));
}

/* ---- The backend ---- */

static void run_stage(const qc_stage *stage) {
    const qc_tensor *input = stage->input;
    for (size_t line = 0; line < (size_t)input->n * input->c * input->h; line++) {
        if (stage->kernel->op == QC_OP_DYNQUANT) {
            run_dynquant(stage, line);
            continue;
        }
        for (size_t column = 0; column < stage->output->w; column++) {
            (stage->kernel->op == QC_OP_LINEAR ? run_linear : run_pack4)(stage, line, column);
        }
    }
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)message;
    const qc_problem *problem = *(const qc_problem **)prepared;
    for (uint32_t index = 0; index < problem->stage_count; index++) {
        const int direction = row_of(problem->stages[index])->direction;
        (void)fesetround(direction ? direction : FE_TONEAREST);
        run_stage(problem->stages[index]);
    }
    (void)fesetround(FE_TONEAREST);
    return QC_OK;
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    found(user, &(qc_device_info){.struct_size = sizeof(qc_device_info), .name = "Matrices"});
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *given, qc_device_found *found, void *user,
                              void **session, qc_message *message) {
    static const qc_problem *current;
    (void)given;
    *session = (void *)&current;
    return list_devices(found, user, message);
}

static qc_outcome resize(void *prepared, const qc_problem *problem, qc_message *message) {
    (void)message;
    *(const qc_problem **)prepared = problem;
    return QC_OK;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    *prepared = session;
    return resize(session, problem, message);
}

static void do_nothing(void *handle) {
    (void)handle;
}

static qc_kernel kernel_of(const row *one) {
    qc_kernel kernel = {.struct_size = sizeof kernel,
                        .name = one->name,
                        .op = one->op,
                        .input_layouts = QC_BIT(QC_LAYOUT_NCHW),
                        .output_layouts = QC_BIT(QC_LAYOUT_NCHW),
                        .family = "cpu",
                        .user = one,
                        .schemes = NIBBLES | QC_SCHEME_HIGH_NIBBLE_FIRST};
    if (one->op == QC_OP_LINEAR) {
        kernel.schemes = 2 * QC_SCHEME_SIGNED_SCALES - 1 - QC_SCHEME_BROADCAST;
        kernel.flags = QC_KERNEL_ACCUMULATORS;
    } else if (one->op == QC_OP_DYNQUANT) {
        kernel.schemes = QC_SCHEME_UINT8 | QC_SCHEME_SYMMETRIC | QC_SCHEME_BLOCK_SCALES |
                         QC_SCHEME_F16_ACTIVATION_SCALES;
        /* One has no fp16, so that a dynamic linear has to look past it. */
        kernel.float_types = QC_BIT(QC_TYPE_F32);
        kernel.float_types |= one->direction == FE_UPWARD ? 0 : QC_BIT(QC_TYPE_F16);
    }
    if (one->slip == NO_SLIP && one->direction == 0) {
        kernel.flags |= QC_KERNEL_RESIZES;
    }
    /* The first has every size of groups, and two others a backend's usual limits. */
    if (one == rows) {
        kernel.group_sizes = QC_BIT(9) - 2;
    } else if (one == rows + 1) {
        kernel.flags |= QC_KERNEL_NO_BIAS;
        kernel.needs = QC_NEEDS_WHOLE_GROUPS;
        kernel.input_channel_multiple = 8;
        kernel.output_channel_multiple = 4;
    } else if (one->method == EXPANDED) {
        kernel.flags |= QC_KERNEL_ONE_ROW;
    }
    return kernel;
}

/* The words have commas between them. */
static bool is_wanted(const char *name) {
    const char *word = getenv("KERNELS");
    while (word && *word && strncmp(name, word, strcspn(word, ",")) != 0) {
        word += strcspn(word, ",");
        word += *word == ',';
    }
    return !word || *word;
}

const qc_backend *qconform_backend(void) {
    static qc_kernel kernels[ROW_COUNT];
    static const qc_kernel *listed[ROW_COUNT];
    static qc_catalogue catalogue = {sizeof catalogue, listed, 0, QC_CATALOGUE_CHAINS};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = QC_INTERFACE_VERSION,
                                       .name = "matrices",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_device,
                                       .close = do_nothing,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = do_nothing,
                                       .resize = resize};
    catalogue.kernel_count = 0;
    for (size_t index = 0; index < ROW_COUNT; index++) {
        kernels[index] = kernel_of(&rows[index]);
        if (is_wanted(rows[index].name)) {
            listed[catalogue.kernel_count++] = &kernels[index];
        }
    }
    return &backend;
}
