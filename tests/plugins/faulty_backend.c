/* A correct conv and quantize in plain loops, and faults that only show where several ordinary
 * things come together, or on special values. `--backend-option fault=NAME` turns one on. */
#include <qconform/backend.h>

#include <float.h>
#include <math.h>
#include <string.h>

static char fault[64];

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

static bool is_window(const qc_stage *stage, uint32_t taps, uint32_t stride) {
    return stage->height.taps == taps && stage->width.taps == taps &&
           stage->height.stride == stride && stage->width.stride == stride &&
           stage->height.dilation == 1 && stage->width.dilation == 1;
}

/* What the fault, if its conditions hold, does to one problem. */
typedef struct conv_path {
    qc_window height, width;
    bool repeats_rows, repeats_columns; /* in place of padding */
    bool scales_by_576, drops_last_channel, drops_last_relu, pads_with_zero;
} conv_path;

/* Imitations of faults that were reported in real backends. */
static void take_reported_paths(const qc_stage *stage, conv_path *path) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    const bool is_dense = stage->groups == 1;
    const bool is_halving = is_window(stage, 3, 2) && height.pad_after == 1 && width.pad_after == 1;
    if (has("depthwise-sides") && is_halving && stage->groups == input->c &&
        stage->groups == output->c && input->c % 16 == 0 && height.pad_before == 0 &&
        width.pad_before == 1) {
        path->height.pad_before = width.pad_before;
    }
    path->repeats_columns = has("trailing-pad") && is_halving && is_dense && input->c % 8 == 0 &&
                            output->c % 8 == 0 && height.pad_before == 1 && width.pad_before == 0;
    path->repeats_rows = has("one-row") && is_window(stage, 3, 1) && is_dense && input->h == 1 &&
                         input->w % 4 == 0 && height.pad_before == 1 && width.pad_before == 1;
    path->scales_by_576 =
        has("winograd") && is_window(stage, 3, 1) && is_dense && input->c >= 16 && output->c >= 16;
}

/* Each of these has conditions that are no level of the covering arrays. */
static void take_other_paths(const qc_stage *stage, conv_path *path) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    path->drops_last_relu =
        has("relu-tail") && output->c % 8 == 0 && output->w % 2 == 1 && stage->width.stride == 2;
    path->pads_with_zero = has("first-layer") && input->c == 3 && stage->width.stride == 2 &&
                           input->zero_point < 0 && output->c >= 16;
    path->drops_last_channel =
        (has("whole-image") && stage->height.taps == input->h && input->h > 1 && !stage->bias &&
         stage->groups > 1) ||
        (has("projection") && is_window(stage, 1, 2) && input->h % 2 == 1 &&
         output->c == 2 * input->c && stage->groups == 1) ||
        (has("square-five") && is_window(stage, 5, 1) && input->h == input->w && input->c % 8 == 0);
}

static int32_t input_at(const qc_stage *stage, const conv_path *path, const int8_t *plane,
                        int64_t y, int64_t x) {
    const qc_tensor *input = stage->input;
    y = path->repeats_rows ? 0 : y;
    x = path->repeats_columns && x >= input->w ? input->w - 1 : x;
    if (y < 0 || y >= input->h || x < 0 || x >= input->w) {
        return path->pads_with_zero ? 0 : input->zero_point;
    }
    return plane[y * input->w + x];
}

static int32_t accumulate(const qc_stage *stage, const conv_path *path, size_t element) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_tensor *weights = stage->weights;
    const int64_t x = (int64_t)(element % output->w * path->width.stride) - path->width.pad_before;
    const int64_t y =
        (int64_t)(element / output->w % output->h * path->height.stride) - path->height.pad_before;
    const size_t filter = element / output->w / output->h % output->c;
    const size_t first = element / output->w / output->h / output->c * input->c +
                         filter / (output->c / stage->groups) * weights->c;
    const int8_t *weight =
        (const int8_t *)weights->data + filter * weights->c * weights->h * weights->w;
    int32_t sum = 0;
    for (size_t channel = 0; channel < weights->c - path->drops_last_channel; channel++) {
        const int8_t *plane = (const int8_t *)input->data + (first + channel) * input->h * input->w;
        for (int64_t row = 0; row < weights->h; row++) {
            for (int64_t column = 0; column < weights->w; column++) {
                const int32_t value = input_at(stage, path, plane, y + row * path->height.dilation,
                                               x + column * path->width.dilation);
                sum += (value - input->zero_point) * *weight++;
            }
        }
    }
    return path->scales_by_576 ? (int32_t)((uint32_t)sum * 576U) / 576 : sum;
}

static double scale_of(float scale) {
    return has("least-scale") ? fmaxf(scale, FLT_EPSILON / 8) : scale;
}

/* A 31-bit multiplier that rounds up to 2^31 becomes negative. */
static double factor_of(const qc_stage *stage, size_t filter) {
    const double step =
        scale_of(stage->input->scale) * ((const float *)stage->weight_scales->data)[filter];
    int exponent = 0;
    const bool wraps = has("multiplier") &&
                       round(frexp(step / stage->output->scale, &exponent) * 0x1p31) == 0x1p31;
    return (wraps ? -step : step) * stage->output->inverse_scale;
}

static void store(const qc_tensor *output, size_t element, double steps) {
    ((int8_t *)output->data)[element] =
        (int8_t)fmin(fmax(rint(steps) + output->zero_point, INT8_MIN), INT8_MAX);
}

static size_t elements_of(const qc_tensor *tensor) {
    return (size_t)tensor->n * tensor->c * tensor->h * tensor->w;
}

static void conv(const qc_stage *stage) {
    const qc_tensor *output = stage->output;
    conv_path path = {.height = stage->height, .width = stage->width};
    take_reported_paths(stage, &path);
    take_other_paths(stage, &path);
    for (size_t element = 0; element < elements_of(output); element++) {
        const size_t filter = element / output->w / output->h % output->c;
        const double bias = stage->bias ? ((const float *)stage->bias->data)[filter] : 0;
        const double steps = accumulate(stage, &path, element) * factor_of(stage, filter) +
                             bias * output->inverse_scale;
        const bool is_dropped = path.drops_last_relu && element % output->w == output->w - 1;
        store(output, element, stage->relu && !is_dropped ? fmax(steps, 0) : steps);
    }
}

static void quantize(const qc_stage *stage) {
    for (size_t element = 0; element < elements_of(stage->output); element++) {
        const float value = ((const float *)stage->input->data)[element];
        const bool is_lost = has("infinity") && !isfinite(value);
        store(stage->output, element, is_lost ? 0 : value * stage->output->inverse_scale);
    }
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)message;
    const qc_stage *stage = ((const qc_problem *)prepared)->stages[0];
    (stage->weights ? conv : quantize)(stage);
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
    found(user, &(const qc_device_info){.struct_size = sizeof(qc_device_info), .name = "Faulty"});
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    if (parameters->options[0] && sscanf(parameters->options[0], "fault=%63s", fault) != 1) {
        qc_message_set(message, "there is no option %s", parameters->options[0]);
        return QC_REFUSED;
    }
    *session = NULL;
    return list_devices(found, user, message);
}

static void do_nothing(void *handle) {
    (void)handle;
}

#define KERNEL                                                                                     \
    .struct_size = sizeof(qc_kernel), .name = "loops", .input_layouts = QC_BIT(QC_LAYOUT_NCHW),    \
    .output_layouts = QC_BIT(QC_LAYOUT_NCHW)

static const qc_kernel *const kernels[] = {
    &(const qc_kernel){KERNEL, .op = QC_OP_CONV},
    &(const qc_kernel){KERNEL, .op = QC_OP_QUANTIZE, .flags = QC_KERNEL_INFINITE_INPUTS}};

const qc_backend *qconform_backend(void) {
    static const qc_catalogue catalogue = {
        .struct_size = sizeof catalogue, .kernels = kernels, .kernel_count = 2};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = QC_INTERFACE_VERSION,
                                       .name = "faulty",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_device,
                                       .close = do_nothing,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = do_nothing};
    return &backend;
}
