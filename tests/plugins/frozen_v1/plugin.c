/* A backend of interface version 1, beside that version's header. Every later release must run it,
 * so neither file may change. It is both C11 and C++11, and reaches to the ends of the structs.
 *
 * Options: bug=padding reads 0 for the zero point outside the image; decline=groups skips groups.
 */
#include "qconform/backend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN_LAYOUTS (QC_BIT(QC_LAYOUT_NCHW) | QC_BIT(QC_LAYOUT_NHWC))
#define MULTIPLIER_BITS 15
#define SECONDS_A_RUN 0.25

static const char kernel_mark[] = "ours";
static qc_kernel conv_kernel, add_kernel;
static bool has_padding_bug, declines_groups;
static const qc_observer *observer;

static int8_t *at(const qc_tensor *t, size_t n, size_t c, size_t h, size_t w) {
    return (int8_t *)t->data + (t->layout == QC_LAYOUT_NHWC
                                    ? ((n * t->h + h) * t->w + w) * t->c + c
                                    : ((n * t->c + c) * t->h + h) * t->w + w);
}

static int64_t source(qc_window window, size_t output, size_t tap) {
    return (int64_t)(output * window.stride + tap * window.dilation) - window.pad_before;
}

static double conv_at(const qc_stage *stage, size_t n, size_t c, size_t h, size_t w) {
    const qc_tensor *input = stage->input;
    const qc_tensor *weights = stage->weights;
    const size_t first = c / (weights->n / stage->groups) * weights->c;
    const int32_t padding = has_padding_bug ? 0 : input->zero_point;
    int32_t sum = 0;
    for (size_t tap = 0; tap < (size_t)weights->h * weights->w; tap++) {
        const int64_t y = source(stage->height, h, tap / weights->w);
        const int64_t x = source(stage->width, w, tap % weights->w);
        const bool inside = y >= 0 && y < input->h && x >= 0 && x < input->w;
        for (size_t k = 0; k < weights->c; k++) {
            sum += ((inside ? *at(input, n, first + k, y, x) : padding) - input->zero_point) *
                   *at(weights, c, k, tap / weights->w, tap % weights->w);
        }
    }
    const double real =
        (double)sum * input->scale * ((const float *)stage->weight_scales->data)[c] +
        (stage->bias ? ((const float *)stage->bias->data)[c] : 0);
    return round((stage->relu ? fmax(real, 0) : real) * stage->output->inverse_scale);
}

static double add_at(const qc_stage *stage, size_t n, size_t c, size_t h, size_t w) {
    const qc_tensor *a = stage->input;
    const qc_tensor *b = stage->input_b;
    const double factor_a = (double)a->scale / stage->output->scale;
    const double factor_b = (double)stage->alpha * b->scale / stage->output->scale;
    const int shift = MULTIPLIER_BITS - 1 - ilogb(fmax(factor_a, fabs(factor_b)));
    const double sum = (*at(a, n, c, h, w) - a->zero_point) * round(ldexp(factor_a, shift)) +
                       (*at(b, n, c, h, w) - b->zero_point) * round(ldexp(factor_b, shift));
    return floor(ldexp(sum, -shift) + 0.5);
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)message;
    const qc_stage *stage = ((const qc_problem *)prepared)->stages[0];
    const qc_tensor *output = stage->output;
    observer->enter(observer->user, "frozen loops");
    for (size_t index = 0; index < (size_t)output->n * output->c * output->h * output->w; index++) {
        const size_t w = index % output->w;
        const size_t h = index / output->w % output->h;
        const size_t c = index / output->w / output->h % output->c;
        const size_t n = index / output->w / output->h / output->c;
        const double steps = (stage->kernel == &conv_kernel ? conv_at : add_at)(stage, n, c, h, w);
        *at(output, n, c, h, w) = (int8_t)fmin(fmax(steps + output->zero_point, -128), 127);
    }
    observer->device_span(observer->user, "frozen span", 0, 1e-6);
    observer->leave(observer->user);
    return QC_OK;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    const qc_stage *stage = problem->stages[0];
    if (problem->stage_count != 1 || stage->new_submit || stage->output->aliases ||
        stage->probe_parameters[QC_PROBE_PARAMETERS - 1] != 0 ||
        stage->kernel->user != kernel_mark) {
        qc_message_set(message, "%s does not read as a problem of version 1", problem->name);
        return QC_ERROR;
    }
    if (declines_groups && stage->groups > 1) {
        qc_message_set(message, "groups were switched off");
        return QC_SKIP_DECLINED;
    }
    *prepared = (void *)problem;
    return QC_OK;
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    static const char *const features[] = {"loops", NULL};
    static qc_device_info device;
    device.struct_size = sizeof device;
    device.name = "Frozen";
    device.driver_version = "1.0";
    device.features = features;
    device.code_hash = "f0f1";
    found(user, &device);
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    has_padding_bug = declines_groups = false;
    for (const char *const *option = parameters->options; *option; option++) {
        if (strcmp(*option, "bug=padding") == 0) {
            has_padding_bug = true;
        } else if (strcmp(*option, "decline=groups") == 0) {
            declines_groups = true;
        } else {
            qc_message_set(message, "no option %s", *option);
            return QC_REFUSED;
        }
    }
    observer = parameters->observer;
    *session = NULL;
    return list_devices(found, user, message);
}

static void forget(void *handle) {
    (void)handle;
}

/* A constant, so that a test can tell that this clock was the one read. */
static qc_outcome time_runs(void *prepared, uint32_t runs, double *seconds, qc_message *message) {
    (void)prepared;
    (void)message;
    *seconds = SECONDS_A_RUN * runs;
    return QC_OK;
}

static const char *chosen_kernel(void *prepared) {
    (void)prepared;
    return "the-only-one";
}

static void describe(qc_kernel *kernel, qc_op op, qc_ties ties) {
    kernel->struct_size = sizeof *kernel;
    kernel->name = "loops";
    kernel->op = op;
    kernel->input_layouts = kernel->output_layouts = PLAIN_LAYOUTS;
    kernel->weight_layout = QC_LAYOUT_NHWC;
    kernel->ties = ties;
    kernel->user = kernel_mark;
}

const qc_backend *qconform_backend(void) {
    static const qc_kernel *const kernels[] = {&conv_kernel, &add_kernel};
    static const qc_catalogue catalogue = {sizeof catalogue, kernels, 2, 0};
    static const qc_backend backend = {sizeof backend, QC_INTERFACE_VERSION,
                                       "frozen",       "1",
                                       &catalogue,     list_devices,
                                       open_device,    forget,
                                       prepare,        execute,
                                       forget,         time_runs,
                                       NULL,           chosen_kernel};
    describe(&conv_kernel, QC_OP_CONV, QC_TIES_AWAY);
    describe(&add_kernel, QC_OP_ADD, QC_TIES_UPWARD);
    add_kernel.multiplier_bits = MULTIPLIER_BITS;
    return &backend;
}
