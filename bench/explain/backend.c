/* A correct backend in plain loops. `--backend-option faults=A,B` turns on faults of a set. */
#include "faults.h"

#include <math.h>
#include <string.h>

#define MOST_FAULTS 8
/* Larger problems would take plain loops too long. */
#define MOST_WORK 5e5

static const fault *chosen[MOST_FAULTS];
static size_t chosen_count;
static const fault *active[MOST_FAULTS];
static size_t active_count;

static double pass(step *s, step_kind kind, double value) {
    for (size_t i = 0; i < active_count; i++) {
        s->kind = kind;
        s->value = value;
        active[i]->effect(s);
        value = s->value;
    }
    return value;
}

static size_t offset(const qc_tensor *tensor, size_t n, size_t c, size_t y, size_t x) {
    return tensor->layout == QC_LAYOUT_NHWC ? ((n * tensor->h + y) * tensor->w + x) * tensor->c + c
                                            : ((n * tensor->c + c) * tensor->h + y) * tensor->w + x;
}

static double load(const qc_tensor *tensor, int n, int c, int y, int x) {
    const size_t index = offset(tensor, (size_t)n, (size_t)c, (size_t)y, (size_t)x);
    return tensor->type == QC_TYPE_F32 ? ((const float *)tensor->data)[index]
                                       : (double)((const int8_t *)tensor->data)[index];
}

static double conv_sum(step *s) {
    const problem *p = s->problem;
    const int first = s->c / (p->oc / p->g) * (p->ic / p->g);
    double sum = 0;
    for (s->channel = 0; s->channel < p->ic / p->g; s->channel++) {
        for (s->row = 0; s->row < p->kh; s->row++) {
            for (s->column = 0; s->column < p->kw; s->column++) {
                const int y = s->y * p->sh - p->top + s->row * p->dh;
                const int x = s->x * p->sw - p->left + s->column * p->dw;
                const double input =
                    y < 0 || y >= p->ih || x < 0 || x >= p->iw
                        ? pass(s, STEP_PAD, p->zi)
                        : pass(s, STEP_INPUT,
                               load(s->stage->input, s->n, first + s->channel, y, x));
                const double weight = pass(
                    s, STEP_WEIGHT, load(s->stage->weights, s->c, s->channel, s->row, s->column));
                sum += pass(s, STEP_PRODUCT, (input - p->zi) * weight);
            }
        }
    }
    return pass(s, STEP_SUM, sum);
}

static double real_result(step *s) {
    const qc_stage *stage = s->stage;
    if (stage->weights) {
        const double scaled =
            conv_sum(s) * stage->input->scale * load(stage->weight_scales, 0, 0, 0, s->c);
        return scaled + (stage->bias ? pass(s, STEP_BIAS, load(stage->bias, 0, 0, 0, s->c)) : 0);
    }
    const double input = pass(s, STEP_INPUT, load(stage->input, s->n, s->c, s->y, s->x));
    if (stage->input->type == QC_TYPE_F32) {
        return input;
    }
    const double a = (input - s->problem->zi) * stage->input->scale;
    if (!stage->input_b) {
        return a;
    }
    const double b = pass(s, STEP_INPUT_B, load(stage->input_b, s->n, s->c, s->y, s->x));
    return a + pass(s, STEP_ALPHA, stage->alpha) * (b - s->problem->zb) * stage->input_b->scale;
}

static void compute(step *s) {
    const qc_tensor *output = s->stage->output;
    const size_t index = offset(output, (size_t)s->n, (size_t)s->c, (size_t)s->y, (size_t)s->x);
    double value = real_result(s);
    if (output->type == QC_TYPE_I8) {
        value = pass(s, STEP_REAL, value * output->inverse_scale);
        value =
            pass(s, STEP_ROUNDED, rint(s->stage->relu ? fmax(value, 0) : value) + s->problem->zo);
        value = fmin(fmax(value, INT8_MIN), INT8_MAX);
    }
    value = pass(s, STEP_OUTPUT, value);
    if (!isnan(value) && output->type == QC_TYPE_I8) {
        ((int8_t *)output->data)[index] = (int8_t)(int64_t)value;
    } else if (!isnan(value)) {
        ((float *)output->data)[index] = (float)value;
    }
}

static int zero_point_of(const qc_tensor *tensor) {
    return tensor && tensor->type == QC_TYPE_I8 ? tensor->zero_point : 0;
}

static problem describe(const qc_stage *stage) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    return (problem){.kernel = strcmp(stage->kernel->name, "tiled") == 0,
                     .input_layout = (int)input->layout,
                     .b_layout = stage->input_b ? (int)stage->input_b->layout : 0,
                     .output_layout = (int)output->layout,
                     .rank = (int)input->rank,
                     .n = (int)input->n,
                     .g = (int)stage->groups,
                     .ic = (int)input->c,
                     .oc = (int)output->c,
                     .ih = (int)input->h,
                     .iw = (int)input->w,
                     .oh = (int)output->h,
                     .ow = (int)output->w,
                     .kh = (int)stage->height.taps,
                     .kw = (int)stage->width.taps,
                     .sh = (int)stage->height.stride,
                     .sw = (int)stage->width.stride,
                     .dh = (int)stage->height.dilation,
                     .dw = (int)stage->width.dilation,
                     .top = stage->height.pad_before,
                     .bottom = stage->height.pad_after,
                     .left = stage->width.pad_before,
                     .right = stage->width.pad_after,
                     .bias = stage->bias != NULL,
                     .relu = stage->relu,
                     .alpha = stage->alpha < 0 ? -1 : stage->alpha != 1,
                     .zi = zero_point_of(input),
                     .zb = zero_point_of(stage->input_b),
                     .zo = zero_point_of(output)};
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)message;
    const qc_stage *stage = ((const qc_problem *)prepared)->stages[0];
    const problem p = describe(stage);
    active_count = 0;
    for (size_t i = 0; i < chosen_count; i++) {
        if (chosen[i]->op == stage->kernel->op && chosen[i]->trigger(&p)) {
            active[active_count++] = chosen[i];
        }
    }
    step s = {.problem = &p, .stage = stage};
    pass(&s, STEP_START, 0);
    for (s.n = 0; s.n < p.n; s.n++) {
        for (s.c = 0; s.c < p.oc; s.c++) {
            for (s.y = 0; s.y < p.oh; s.y++) {
                for (s.x = 0; s.x < p.ow; s.x++) {
                    compute(&s);
                }
            }
        }
    }
    return QC_OK;
}

static qc_outcome prepare(void *session, const qc_problem *given, void **prepared,
                          qc_message *message) {
    (void)session;
    const problem p = describe(given->stages[0]);
    const int depth = given->stages[0]->weights ? p.ic / p.g * p.kh * p.kw : 1;
    *prepared = (void *)given;
    qc_message_set(message, "it is too large for plain loops");
    return (double)p.n * p.oc * p.oh * p.ow * (depth + 4) > MOST_WORK ? QC_SKIP_LIMIT : QC_OK;
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    found(user, &(const qc_device_info){.struct_size = sizeof(qc_device_info), .name = "Loops"});
    return QC_OK;
}

static bool choose(const char *names) {
    while (*names) {
        const size_t length = strcspn(names, ",");
        const fault *found = faults;
        while (found->name && (strncmp(found->name, names, length) != 0 || found->name[length])) {
            found++;
        }
        if (!found->name || chosen_count == MOST_FAULTS) {
            return false;
        }
        chosen[chosen_count++] = found;
        names += length + (names[length] == ',');
    }
    return true;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    static const char key[] = "faults=";
    for (const char *const *option = parameters->options; *option; option++) {
        if (strncmp(*option, key, strlen(key)) != 0 || !choose(*option + strlen(key))) {
            qc_message_set(message, "%s does not name up to %d faults", *option, MOST_FAULTS);
            return QC_REFUSED;
        }
    }
    *session = NULL;
    return list_devices(found, user, message);
}

static void do_nothing(void *handle) {
    (void)handle;
}

#define LAYOUTS (QC_BIT(QC_LAYOUT_NCHW) | QC_BIT(QC_LAYOUT_NHWC))
#define KERNEL(its_name, its_op)                                                                   \
    &(const qc_kernel) {                                                                           \
        .struct_size = sizeof(qc_kernel), .name = (its_name), .op = (its_op),                      \
        .input_layouts = LAYOUTS, .output_layouts = LAYOUTS                                        \
    }

static const qc_kernel *const kernels[] = {
    KERNEL("direct", QC_OP_CONV), KERNEL("tiled", QC_OP_CONV), KERNEL("direct", QC_OP_ADD),
    KERNEL("direct", QC_OP_QUANTIZE), KERNEL("direct", QC_OP_DEQUANTIZE)};

const qc_backend *qconform_backend(void) {
    static const qc_catalogue catalogue = {
        .struct_size = sizeof catalogue, .kernels = kernels, .kernel_count = 5};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = QC_INTERFACE_VERSION,
                                       .name = "loops",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_device,
                                       .close = do_nothing,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = do_nothing};
    return &backend;
}
