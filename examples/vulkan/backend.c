/* The adapter: all that qconform needs to judge conv.comp. */
#include "gpu.h"

#include <conv.spv.h>
#include <qconform/backend.h>
#include <stdlib.h>
#include <string.h>

#define OUTPUTS_IN_A_WORKGROUP 256

/* The shader's bindings and push constants. */
enum { INPUT, WEIGHTS, OUTPUT, CHANNELS };
typedef struct axis {
    uint32_t inputs, outputs, taps, stride, dilation;
    int32_t pad;
} axis;
typedef struct constants {
    axis height, width;
    uint32_t input_channels, output_channels, groups, output_count;
    int32_t input_zero_point, output_zero_point, least_output;
    float inverse_scale;
} constants;

typedef struct conv {
    const gpu *device;
    const qc_stage *stage;
    const qc_tensor *tensors[CHANNELS];
    gpu_buffer buffers[GPU_BINDINGS];
} conv;

static qc_outcome outcome_of(VkResult result, qc_message *message) {
    qc_message_set(message, "Vulkan returned %d", result);
    return result < 0 ? QC_ERROR : QC_OK;
}

static void report(const VkPhysicalDeviceProperties *device, qc_device_found *found, void *user) {
    found(user, &(qc_device_info){.struct_size = sizeof(qc_device_info),
                                  .name = device->deviceName,
                                  .vendor_id = device->vendorID,
                                  .device_id = device->deviceID});
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    VkPhysicalDeviceProperties devices[GPU_MOST_DEVICES];
    uint32_t count = 0;
    const VkResult result = gpu_list(devices, &count);
    for (uint32_t index = 0; index < count; index++) {
        report(&devices[index], found, user);
    }
    return outcome_of(result, message);
}

static void close_device(void *session) {
    gpu_close(session);
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    if (parameters->options[0] || parameters->validate) {
        qc_message_set(message, "this backend does not take %s",
                       parameters->options[0] ? parameters->options[0] : "--validate");
        return QC_REFUSED;
    }
    static gpu device; /* a worker has one device open at a time */
    device = (gpu){0};
    const VkResult result =
        gpu_open(&device, parameters->device_index,
                 (gpu_shader){conv_spirv, sizeof conv_spirv, sizeof(constants)});
    if (result < 0) {
        gpu_close(&device);
        return outcome_of(result, message);
    }
    report(&device.properties, found, user);
    *session = &device;
    return QC_OK;
}

static void release(void *prepared) {
    conv *self = prepared;
    for (int index = 0; index < GPU_BINDINGS; index++) {
        gpu_buffer_free(self->device, &self->buffers[index]);
    }
    free(self);
}

/* Each tensor's buffer has room for its guard bands, so that a stray write shows. */
static VkResult make_buffers(conv *self) {
    for (int index = 0; index < CHANNELS; index++) {
        const qc_tensor *tensor = self->tensors[index];
        GPU_TRY(gpu_buffer_make(self->device, &self->buffers[index],
                                tensor->bytes + 2 * tensor->guard_bytes, tensor->guard_bytes));
    }
    const qc_stage *stage = self->stage;
    float(*pairs)[2] = NULL;
    GPU_TRY(gpu_buffer_make(self->device, &self->buffers[CHANNELS],
                            stage->output->c * sizeof *pairs, 0));
    pairs = self->buffers[CHANNELS].mapped;
    for (uint32_t channel = 0; channel < stage->output->c; channel++) {
        pairs[channel][0] = stage->input->scale * ((float *)stage->weight_scales->data)[channel];
        pairs[channel][1] = stage->bias ? ((float *)stage->bias->data)[channel] : 0;
    }
    return VK_SUCCESS;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    const qc_stage *stage = problem->stages[0];
    const conv wanted = {session, stage, .tensors = {stage->input, stage->weights, stage->output}};
    for (int index = 0; index < CHANNELS; index++) {
        if (wanted.tensors[index]->bytes + wanted.tensors[index]->guard_bytes >
            wanted.device->properties.limits.maxStorageBufferRange) {
            qc_message_set(message, "a tensor is larger than maxStorageBufferRange");
            return QC_SKIP_LIMIT;
        }
    }
    conv *self = malloc(sizeof *self);
    if (!self) {
        return outcome_of(VK_ERROR_OUT_OF_HOST_MEMORY, message);
    }
    *self = wanted;
    const VkResult result = make_buffers(self);
    if (result < 0) {
        release(self);
    } else {
        *prepared = self;
    }
    return outcome_of(result, message);
}

static void copy_buffers(const conv *self, bool to_device) {
    for (int index = 0; index < CHANNELS; index++) {
        char *host = (char *)self->tensors[index]->data - self->tensors[index]->guard_bytes;
        char *device = self->buffers[index].mapped;
        memcpy(to_device ? device : host, to_device ? host : device, self->buffers[index].bytes);
    }
}

static axis axis_of(uint32_t inputs, uint32_t outputs, qc_window window) {
    return (axis){inputs, outputs, window.taps, window.stride, window.dilation, window.pad_before};
}

static qc_outcome execute(void *prepared, qc_message *message) {
    const conv *self = prepared;
    const qc_tensor *input = self->stage->input;
    const qc_tensor *output = self->stage->output;
    const constants values = {.height = axis_of(input->h, output->h, self->stage->height),
                              .width = axis_of(input->w, output->w, self->stage->width),
                              .input_channels = input->c,
                              .output_channels = output->c,
                              .groups = self->stage->groups,
                              .output_count = output->n * output->c * output->h * output->w,
                              .input_zero_point = input->zero_point,
                              .output_zero_point = output->zero_point,
                              .least_output = self->stage->relu ? output->zero_point : INT8_MIN,
                              .inverse_scale = output->inverse_scale};
    copy_buffers(self, true);
    const VkResult result = gpu_dispatch(self->device, self->buffers, &values,
                                         (values.output_count - 1) / OUTPUTS_IN_A_WORKGROUP + 1);
    copy_buffers(self, false);
    return outcome_of(result, message);
}

const qc_backend *qconform_backend(void) {
    static const qc_kernel direct = {.struct_size = sizeof direct,
                                     .name = "direct",
                                     .op = QC_OP_CONV,
                                     .input_layouts = QC_BIT(QC_LAYOUT_NHWC),
                                     .output_layouts = QC_BIT(QC_LAYOUT_NHWC),
                                     .weight_layout = QC_LAYOUT_NHWC};
    static const qc_kernel *const kernels[] = {&direct};
    static const qc_catalogue catalogue = {sizeof catalogue, .kernels = kernels, .kernel_count = 1};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = QC_INTERFACE_VERSION,
                                       .name = "example",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_device,
                                       .close = close_device,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = release};
    return &backend;
}
