/* XNNPACK's 8-bit operators as a qconform backend. They run on the CPU, on the caller's buffers. */
#include "operators.h"

#include <stdlib.h>

#define NHWC_KERNEL                                                                                \
    .struct_size = sizeof(qc_kernel), .input_layouts = QC_BIT(QC_LAYOUT_NHWC),                     \
    .output_layouts = QC_BIT(QC_LAYOUT_NHWC)
#define BOTH_FLOATS (QC_BIT(QC_TYPE_F32) | QC_BIT(QC_TYPE_F16))
#define ACTIVATIONS (QC_SCHEME_UINT8 | QC_SCHEME_SYMMETRIC)
#define QU8                                                                                        \
    (QC_SCHEME_UINT8 | QC_SCHEME_UINT8_WEIGHTS | QC_SCHEME_WEIGHT_ZERO_POINT |                     \
     QC_SCHEME_ONE_WEIGHT_SCALE | QC_SCHEME_INT32_BIAS)
#define QS8 (QC_SCHEME_ONE_WEIGHT_SCALE | QC_SCHEME_INT32_BIAS)
#define CONV_FLAGS (QC_KERNEL_NO_CROPPING | QC_KERNEL_RESIZES)

/* XNNPACK picks its microkernels by the shape and the CPU. The tiles are those of the widest. */
static const qc_kernel *const kernels[] = {
    &(const qc_kernel){NHWC_KERNEL, .name = "qc8", .op = QC_OP_CONV,
                       .flags = CONV_FLAGS | QC_KERNEL_WHOLE_BIAS, .weight_layout = QC_LAYOUT_NHWC,
                       .tile_channels = 16, .tile_depth = 8, .schemes = QC_SCHEME_CLAMP},
    &(const qc_kernel){NHWC_KERNEL, .name = "qc8-depthwise", .op = QC_OP_CONV,
                       .flags = CONV_FLAGS | QC_KERNEL_WHOLE_BIAS | QC_KERNEL_ONLY_DEPTHWISE,
                       .weight_layout = QC_LAYOUT_NHWC, .tile_channels = 32,
                       .schemes = QC_SCHEME_CLAMP},
    &(const qc_kernel){NHWC_KERNEL, .name = "qu8", .op = QC_OP_CONV, .flags = CONV_FLAGS,
                       .weight_layout = QC_LAYOUT_NHWC, .tile_channels = 16, .tile_depth = 8,
                       .since = 2, .schemes = QC_SCHEME_CLAMP, .required_schemes = QU8},
    &(const qc_kernel){NHWC_KERNEL, .name = "qs8", .op = QC_OP_ADD, .flags = QC_KERNEL_NO_ALPHA,
                       .tile_channels = 16, .multiplier_bits = 21, .ties = QC_TIES_UPWARD,
                       .schemes = ACTIVATIONS | QC_SCHEME_CLAMP | QC_SCHEME_BROADCAST},
    &(const qc_kernel){NHWC_KERNEL, .name = "convert", .op = QC_OP_QUANTIZE,
                       .flags = QC_KERNEL_INFINITE_INPUTS, .float_types = BOTH_FLOATS,
                       .tile_channels = 32, .schemes = ACTIVATIONS},
    &(const qc_kernel){NHWC_KERNEL, .name = "convert", .op = QC_OP_DEQUANTIZE,
                       .float_types = BOTH_FLOATS, .tile_channels = 32, .schemes = QC_SCHEME_UINT8},
    &(const qc_kernel){NHWC_KERNEL, .name = "qs8", .op = QC_OP_DECONV,
                       .flags = QC_KERNEL_NO_CROPPING, .weight_layout = QC_LAYOUT_NHWC,
                       .tile_channels = 16, .tile_depth = 8, .schemes = QC_SCHEME_CLAMP,
                       .required_schemes = QS8},
    /* With one channel, NHWC has each row in one piece. */
    &(const qc_kernel){NHWC_KERNEL, .name = "qs8", .op = QC_OP_LINEAR, .tile_channels = 16,
                       .tile_depth = 8, .schemes = QC_SCHEME_CLAMP, .required_schemes = QS8},
};

static const qc_device_info cpu = {
    .struct_size = sizeof cpu, .name = "CPU", .driver_name = "XNNPACK", .type = "cpu"};

typedef struct prepared_problem {
    uint32_t stage_count;
    operator_list stages[];
} prepared_problem;

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    found(user, &cpu);
    return QC_OK;
}

static qc_outcome open_cpu(const qc_open_parameters *parameters, qc_device_found *found, void *user,
                           void **session, qc_message *message) {
    if (parameters->options[0] || parameters->validate) {
        qc_message_set(message, "the XNNPACK backend does not take %s",
                       parameters->options[0] ? parameters->options[0] : "--validate");
        return QC_REFUSED;
    }
    if (xnn_initialize(NULL) != xnn_status_success) {
        qc_message_set(message, "XNNPACK cannot start on this CPU");
        return QC_ERROR;
    }
    *session = NULL;
    return list_devices(found, user, message);
}

static void close_cpu(void *session) {
    (void)session;
    xnn_deinitialize();
}

static void release(void *prepared) {
    prepared_problem *self = prepared;
    for (uint32_t index = 0; index < self->stage_count; index++) {
        operator_list_free(&self->stages[index]);
    }
    free(self);
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    prepared_problem *self = calloc(1, sizeof *self + problem->stage_count * sizeof(operator_list));
    if (!self) {
        qc_message_set(message, "out of memory");
        return QC_ERROR;
    }
    self->stage_count = problem->stage_count;
    for (uint32_t index = 0; index < problem->stage_count; index++) {
        const qc_outcome outcome =
            operator_list_make(&self->stages[index], problem->stages[index], message);
        if (outcome != QC_OK) {
            release(self);
            return outcome;
        }
    }
    *prepared = self;
    return QC_OK;
}

static qc_outcome execute(void *prepared, qc_message *message) {
    const prepared_problem *self = prepared;
    for (uint32_t index = 0; index < self->stage_count; index++) {
        if (!operator_list_run(&self->stages[index])) {
            qc_message_set(message, "xnn_run_operator failed in stage %u", index + 1);
            return QC_ERROR;
        }
    }
    return QC_OK;
}

static qc_outcome resize(void *prepared, const qc_problem *problem, qc_message *message) {
    const prepared_problem *self = prepared;
    for (uint32_t index = 0; index < self->stage_count; index++) {
        if (!operator_list_resize(&self->stages[index], problem->stages[index])) {
            qc_message_set(message, "XNNPACK could not set stage %u up again", index + 1);
            return QC_UNABLE;
        }
    }
    return QC_OK;
}

const qc_backend *qconform_backend(void) {
    static const qc_catalogue catalogue = {.struct_size = sizeof catalogue,
                                           .kernels = kernels,
                                           .kernel_count = sizeof kernels / sizeof(void *),
                                           .flags = QC_CATALOGUE_CHAINS};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = QC_INTERFACE_VERSION,
                                       .name = "xnnpack",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_cpu,
                                       .close = close_cpu,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = release,
                                       .resize = resize};
    return &backend;
}
