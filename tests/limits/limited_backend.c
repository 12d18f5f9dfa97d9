/* A backend on the CPU with the limits of real ones. Its `prepare` checks them by itself, and
 * declines what passes them. Each of these variables is a list of words:
 *
 *     LIMITS  executorch  those of ExecuTorch's Vulkan convs: equal pads, and channels in fours
 *             ncnn        zero points fixed at 0
 *             undilated, three-by-three, nothing   what else it takes, which only `takes` can say
 *             no-seven, no-thirteen   it refuses a window of 7 columns, or 13 output channels
 *             add-in-fours   its catalogue has that limit, for the add alone
 *             pytorch     a deconv has one pad for both ends, and an output padding below its
 * stride unpadded    that output padding is 0 no-batch    its catalogue has that flag TOLD stated
 * the catalogue has the limits; asked: `takes` has them; else neither resizes     it has `resize`
 *             deconv      its only kernel is a deconv
 *     FAULTS  dilation    the conv ignores it
 *             phase       the deconv rounds the top pad down to whole strides
 *             odd-rows, holes   it spoils the second row of each stride, or the outputs that sum to
 * 0 stale       the repack keeps the shape that it was prepared for regrow      a resize never
 * makes a shape larger again rigid       it is unable to resize missing     it says that it
 * resizes, and has no function for that unable      it finds no kernel for a batch abort `takes`
 * crashes on a dilated conv
 */
#include "qconform/backend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NCHW QC_BIT(QC_LAYOUT_NCHW)

static bool has(const char *variable, const char *word) {
    const char *words = getenv(variable);
    return words && strstr(words, word);
}

/* ---- What it takes ---- */

/* As PyTorch works out the size of the output, from one pad. */
static bool has_one_pad(qc_window window, uint32_t input, uint32_t output) {
    const int64_t room =
        input + 2 * (int64_t)window.pad_before - (int64_t)window.dilation * (window.taps - 1) - 1;
    return window.pad_before >= 0 && room >= 0 && room / window.stride + 1 == output;
}

static const char *executorch_refusal(const qc_stage *stage) {
    const uint32_t groups = stage->groups;
    const uint32_t filters = stage->output->c;
    if (!has_one_pad(stage->height, stage->input->h, stage->output->h) ||
        !has_one_pad(stage->width, stage->input->w, stage->output->w)) {
        return "unequal pads";
    }
    if (stage->kernel->flags & QC_KERNEL_ONLY_DEPTHWISE) {
        return filters == groups && filters % 4 == 0 ? NULL : "a multiplier, or odd channels";
    }
    if (groups > 1 && stage->weights->c % 4 != 0) {
        return "a group's input channels that are not in fours";
    }
    return groups > 1 && groups < filters && filters / groups % 4 != 0
               ? "a group's output channels that are not in fours"
               : NULL;
}

static bool suits_pytorch(qc_window window, uint32_t input, uint32_t output) {
    const int64_t unpadded = (int64_t)(input - 1) * window.stride - 2 * (int64_t)window.pad_before +
                             (int64_t)window.dilation * (window.taps - 1) + 1;
    return window.pad_before >= 0 && output >= unpadded &&
           output - unpadded < (has("LIMITS", "unpadded") ? 1 : window.stride);
}

static const char *refusal(const qc_stage *stage) {
    const bool is_repack = stage->kernel->op == QC_OP_REPACK;
    if (has("LIMITS", "ncnn") && !is_repack &&
        (stage->input->zero_point || stage->output->zero_point ||
         (stage->input_b && stage->input_b->zero_point))) {
        return "a zero point";
    }
    if (!stage->weights) {
        return NULL;
    }
    if (has("LIMITS", "nothing")) {
        return "any conv";
    }
    if (has("LIMITS", "undilated") && stage->height.dilation * stage->width.dilation > 1) {
        return "dilation";
    }
    if (has("LIMITS", "three-by-three") && (stage->height.taps != 3 || stage->width.taps != 3)) {
        return "a window other than 3x3";
    }
    if ((has("LIMITS", "no-seven") && stage->width.taps == 7) ||
        (has("LIMITS", "no-thirteen") && stage->output->c == 13)) {
        return "one size";
    }
    if (has("LIMITS", "pytorch") &&
        !(suits_pytorch(stage->height, stage->input->h, stage->output->h) &&
          suits_pytorch(stage->width, stage->input->w, stage->output->w))) {
        return "these pads";
    }
    return has("LIMITS", "executorch") ? executorch_refusal(stage) : NULL;
}

static bool takes(const qc_problem *problem, qc_message *message) {
    for (uint32_t index = 0; index < problem->stage_count; index++) {
        if (has("FAULTS", "abort") && problem->stages[index]->width.dilation > 1) {
            abort();
        }
        const char *what = refusal(problem->stages[index]);
        if (what) {
            qc_message_set(message, "it does not take %s", what);
            return false;
        }
    }
    return true;
}

/* ---- Its kernels ---- */

static size_t elements_of(const qc_tensor *tensor) {
    return (size_t)tensor->n * tensor->c * tensor->h * tensor->w;
}

static float real_at(const qc_tensor *tensor, size_t index) {
    return (float)(((const int8_t *)tensor->data)[index] - tensor->zero_point) * tensor->scale;
}

static void store(const qc_stage *stage, size_t index, float real) {
    const qc_tensor *output = stage->output;
    const float steps = rintf((stage->relu ? fmaxf(real, 0) : real) * output->inverse_scale);
    ((int8_t *)output->data)[index] =
        (int8_t)fminf(fmaxf(steps + (float)output->zero_point, INT8_MIN), INT8_MAX);
}

static int64_t input_of(qc_window window, bool transposed, int64_t output, int64_t tap) {
    if (!transposed) {
        return output * window.stride - window.pad_before + tap * window.dilation;
    }
    const lldiv_t steps = lldiv(output + window.pad_before - tap * window.dilation, window.stride);
    return steps.rem == 0 ? steps.quot : -1;
}

static int32_t accumulate(const qc_stage *stage, const int8_t *group, const int8_t *filter,
                          int64_t y, int64_t x) {
    const qc_tensor *input = stage->input;
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    const bool transposed = stage->kernel->op == QC_OP_DECONV;
    int32_t sum = 0;
    for (size_t channel = 0; channel < stage->weights->c; channel++) {
        for (int64_t row = 0; row < height.taps; row++) {
            const int64_t h = input_of(height, transposed, y, row);
            for (int64_t column = 0; column < width.taps; column++, filter++) {
                const int64_t w = input_of(width, transposed, x, column);
                if (h >= 0 && h < input->h && w >= 0 && w < input->w) {
                    sum += (group[(channel * input->h + h) * input->w + w] - input->zero_point) *
                           *filter;
                }
            }
        }
    }
    return sum;
}

static void conv(qc_stage stage) {
    const qc_tensor *input = stage.input;
    const qc_tensor *output = stage.output;
    if (has("FAULTS", "dilation")) {
        stage.height.dilation = stage.width.dilation = 1;
    }
    if (has("FAULTS", "phase")) {
        stage.height.pad_before -= stage.height.pad_before % (int32_t)stage.height.stride;
    }
    const bool odd_rows = has("FAULTS", "odd-rows");
    const bool holes = has("FAULTS", "holes");
    const size_t depth = elements_of(stage.weights) / output->c;
    const size_t group_size = (size_t)stage.weights->c * input->h * input->w;
    size_t index = 0;
    for (size_t plane = 0; plane < (size_t)output->n * output->c; plane++) {
        const size_t filter = plane % output->c;
        const int8_t *group =
            (const int8_t *)input->data + plane / (output->c / stage.groups) * group_size;
        const int8_t *weights = (const int8_t *)stage.weights->data + filter * depth;
        const float scale = ((const float *)stage.weight_scales->data)[filter];
        const float bias = stage.bias ? ((const float *)stage.bias->data)[filter] : 0;
        for (uint32_t y = 0; y < output->h; y++) {
            for (uint32_t x = 0; x < output->w; x++) {
                int32_t sum = accumulate(&stage, group, weights, y, x);
                sum += (odd_rows && y % stage.height.stride == 1) || (holes && sum == 0) ? 9999 : 0;
                store(&stage, index++, (float)sum * input->scale * scale + bias);
            }
        }
    }
}

typedef struct graph {
    const qc_problem *prepared, *current;
} graph;

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)message;
    const graph *self = prepared;
    for (uint32_t number = 0; number < self->current->stage_count; number++) {
        const qc_stage *stage = self->current->stages[number];
        if (stage->weights) {
            conv(*stage);
        } else if (stage->input_b) {
            for (size_t index = 0; index < elements_of(stage->output); index++) {
                store(stage, index,
                      real_at(stage->input, index) + stage->alpha * real_at(stage->input_b, index));
            }
        } else {
            const qc_stage *sizes = has("FAULTS", "stale") ? self->prepared->stages[number] : stage;
            memcpy(stage->output->data, stage->input->data, elements_of(sizes->output));
        }
    }
    return QC_OK;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    if (!takes(problem, message)) {
        return QC_SKIP_DECLINED;
    }
    if (has("FAULTS", "unable") && problem->stages[0]->input->n > 1) {
        qc_message_set(message, "found no kernel for a batch");
        return QC_UNABLE;
    }
    graph *self = malloc(sizeof *self);
    if (!self) {
        return QC_OUT_OF_MEMORY;
    }
    *self = (graph){problem, problem};
    *prepared = self;
    return QC_OK;
}

static bool keeps_promises(const qc_tensor *before, const qc_tensor *now) {
    return now->data == before->data && now->n <= before->n && now->c <= before->c &&
           now->h <= before->h && now->w <= before->w && now->scale == before->scale &&
           now->zero_point == before->zero_point &&
           (now->role != QC_ROLE_CONSTANT || now->bytes == before->bytes);
}

static qc_outcome resize(void *prepared, const qc_problem *problem, qc_message *message) {
    graph *self = prepared;
    for (uint32_t index = 0; index < problem->tensor_count; index++) {
        if (!keeps_promises(self->prepared->tensors[index], problem->tensors[index])) {
            qc_message_set(message, "tensor %u is not the prepared one made smaller", index);
            return QC_INVALID;
        }
    }
    if (has("FAULTS", "rigid")) {
        qc_message_set(message, "found no kernel for that shape");
        return QC_UNABLE;
    }
    if (!has("FAULTS", "regrow") ||
        elements_of(problem->tensors[0]) <= elements_of(self->current->tensors[0])) {
        self->current = problem;
    }
    return takes(problem, message) ? QC_OK : QC_SKIP_DECLINED;
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    found(user, &(const qc_device_info){.struct_size = sizeof(qc_device_info), .name = "Limited"});
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    (void)parameters;
    *session = NULL;
    return list_devices(found, user, message);
}

/* ---- The catalogue ---- */

#define KERNEL(kernel_name, kernel_op)                                                             \
    .struct_size = sizeof(qc_kernel), .name = (kernel_name), .op = (kernel_op),                    \
    .input_layouts = NCHW, .output_layouts = NCHW

static qc_kernel general = {KERNEL("general", QC_OP_CONV)};
static qc_kernel depthwise = {KERNEL("depthwise", QC_OP_CONV), .flags = QC_KERNEL_ONLY_DEPTHWISE};
static qc_kernel deconv = {KERNEL("scatter", QC_OP_DECONV)};
static qc_kernel add = {KERNEL("binary", QC_OP_ADD)};
static qc_kernel repack = {KERNEL("clone", QC_OP_REPACK)};
static qc_kernel *kernels[] = {&general, &depthwise, &add, &repack};

#define KERNEL_COUNT (sizeof kernels / sizeof kernels[0])

static void state_limits(void) {
    if (has("LIMITS", "pytorch")) {
        deconv.flags |= QC_KERNEL_NO_CROPPING;
        deconv.needs |= QC_NEEDS_EQUAL_PADS;
    }
    if (has("LIMITS", "executorch")) {
        general.flags |= QC_KERNEL_NO_CROPPING;
        general.needs |= QC_NEEDS_EQUAL_PADS;
        general.group_input_multiple = general.group_output_multiple = 4;
        depthwise.flags |= QC_KERNEL_NO_CROPPING;
        depthwise.needs |= QC_NEEDS_EQUAL_PADS | QC_NEEDS_NO_MULTIPLIER;
        depthwise.output_channel_multiple = 4;
    }
    for (size_t index = 0; has("LIMITS", "ncnn") && index < KERNEL_COUNT; index++) {
        kernels[index]->needs |= QC_NEEDS_INPUT_ZERO_POINT | QC_NEEDS_OUTPUT_ZERO_POINT;
    }
}

const qc_backend *qconform_backend(void) {
    static qc_catalogue catalogue = {sizeof catalogue, (const qc_kernel *const *)kernels,
                                     KERNEL_COUNT, QC_CATALOGUE_CHAINS};
    static qc_backend backend = {.struct_size = sizeof backend,
                                 .interface_version = QC_INTERFACE_VERSION,
                                 .name = "limited",
                                 .catalogue = &catalogue,
                                 .list_devices = list_devices,
                                 .open = open_device,
                                 .close = free,
                                 .prepare = prepare,
                                 .execute = execute,
                                 .release = free};
    if (has("TOLD", "deconv")) {
        kernels[0] = &deconv;
        catalogue.kernel_count = 1;
    }
    if (has("TOLD", "stated")) {
        state_limits();
    }
    general.flags |= has("LIMITS", "no-batch") ? QC_KERNEL_NO_BATCH : 0;
    add.input_channel_multiple = has("LIMITS", "add-in-fours") ? 4 : 0;
    backend.takes = has("TOLD", "asked") ? takes : NULL;
    for (size_t index = 0; has("TOLD", "resizes") && index < KERNEL_COUNT; index++) {
        kernels[index]->flags |= QC_KERNEL_RESIZES;
        backend.resize = has("FAULTS", "missing") ? NULL : resize;
    }
    return &backend;
}
