/* A backend of interface 1 whose arithmetic is at the edge of what is allowed, or just past it.
 *
 *     DENORMAL_FACTOR  multiplies each denormal fp16 input and result: 1 keeps, 0 flushes
 *     DIVISION_ULPS    moves each of the conv's quotients away from zero
 */
#include "tests/plugins/frozen_v1/qconform/backend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NCHW QC_BIT(QC_LAYOUT_NCHW)
#define HALF_LEAST_NORMAL 0x1p-14F

static float setting(const char *name, float otherwise) {
    const char *text = getenv(name);
    return text ? strtof(text, NULL) : otherwise;
}

static size_t elements_of(const qc_tensor *tensor) {
    return (size_t)tensor->n * tensor->c * tensor->h * tensor->w;
}

static int8_t code_of(float steps, const qc_tensor *output) {
    return (int8_t)fminf(fmaxf(rintf(steps) + (float)output->zero_point, INT8_MIN), INT8_MAX);
}

static void quantize(const qc_stage *stage) {
    const float factor = setting("DENORMAL_FACTOR", 1);
    for (size_t index = 0; index < elements_of(stage->output); index++) {
        const uint16_t half = ((const uint16_t *)stage->input->data)[index];
        const int exponent = half >> 10 & 31;
        const float size = exponent ? ldexpf((float)(1024 + (half & 1023)), exponent - 25)
                                    : ldexpf((float)(half & 1023), -24) * factor;
        ((int8_t *)stage->output->data)[index] =
            code_of((half >> 15 ? -size : size) * stage->output->inverse_scale, stage->output);
    }
}

static void dequantize(const qc_stage *stage) {
    const float factor = setting("DENORMAL_FACTOR", 1);
    for (size_t index = 0; index < elements_of(stage->output); index++) {
        const int steps = ((const int8_t *)stage->input->data)[index] - stage->input->zero_point;
        const double size = abs(steps) * (double)stage->input->scale;
        const int bits = size < HALF_LEAST_NORMAL
                             ? (int)ldexp(size * factor, 24)
                             : ((ilogb(size) + 14) << 10) + (int)ldexp(size, 10 - ilogb(size));
        ((uint16_t *)stage->output->data)[index] = (uint16_t)(bits | (steps < 0 ? 0x8000 : 0));
    }
}

/* Of one image with one input channel, and a 1x1 window. */
static void conv(const qc_stage *stage) {
    const qc_tensor *output = stage->output;
    const int ulps = (int)setting("DIVISION_ULPS", 0);
    const size_t pixels = (size_t)output->h * output->w;
    for (size_t index = 0; index < elements_of(output); index++) {
        const size_t filter = index / pixels;
        const int sum =
            (((const int8_t *)stage->input->data)[index % pixels] - stage->input->zero_point) *
            ((const int8_t *)stage->weights->data)[filter];
        const float real =
            (float)sum * stage->input->scale * ((const float *)stage->weight_scales->data)[filter] +
            ((const float *)stage->bias->data)[filter];
        float steps = real / output->scale;
        for (int ulp = 0; ulp < ulps; ulp++) {
            steps = nextafterf(steps, copysignf(INFINITY, steps));
        }
        ((int8_t *)output->data)[index] = code_of(steps, output);
    }
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)message;
    const qc_stage *stage = ((const qc_problem *)prepared)->stages[0];
    (stage->weights ? conv : stage->kernel->op == QC_OP_QUANTIZE ? quantize : dequantize)(stage);
    return QC_OK;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session, (void)message;
    *prepared = (void *)problem;
    return QC_OK;
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    found(user, &(const qc_device_info){.struct_size = sizeof(qc_device_info), .name = "Edge"});
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    (void)parameters;
    *session = NULL;
    return list_devices(found, user, message);
}

static void do_nothing(void *handle) {
    (void)handle;
}

#define KERNEL                                                                                     \
    .struct_size = sizeof(qc_kernel), .name = "edge", .input_layouts = NCHW, .output_layouts = NCHW

static qc_kernel conv_kernel = {KERNEL, .op = QC_OP_CONV, .tier = QC_TIER_STRICT,
                                .flags = QC_KERNEL_DIVIDES};

static const qc_kernel *const kernels[] = {
    &(const qc_kernel){KERNEL, .op = QC_OP_QUANTIZE, .float_types = QC_BIT(QC_TYPE_F16)},
    &(const qc_kernel){KERNEL, .op = QC_OP_DEQUANTIZE, .float_types = QC_BIT(QC_TYPE_F16)},
    &conv_kernel};

const qc_backend *qconform_backend(void) {
    static const qc_catalogue catalogue = {sizeof catalogue, kernels, 3, 0};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = QC_INTERFACE_VERSION,
                                       .name = "edge",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_device,
                                       .close = do_nothing,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = do_nothing};
    /* Later interfaces have a member where this one has padding, which may hold anything. */
    const size_t end = offsetof(qc_kernel, multiplier_bits) + sizeof(uint32_t);
    memset((char *)&conv_kernel + end, 0xff, sizeof conv_kernel - end);
    return &backend;
}
