#include "operators.h"

#include <math.h>
#include <stdlib.h>

typedef enum xnn_status status;

static size_t elements(const qc_tensor *tensor) {
    return (size_t)tensor->n * tensor->c * tensor->h * tensor->w;
}

/* XNNPACK rounds its output size down, which leaves a last few inputs unread without being told. */
static uint32_t pad_after(qc_window window) {
    return window.pad_after < 0 ? 0 : (uint32_t)window.pad_after;
}

typedef struct output_range {
    int32_t min, max;
} output_range;

/* XNNPACK has one range for ReLU, a clamp and the ends of the type. */
static output_range range_of(const qc_stage *stage) {
    if (stage->schemes & QC_SCHEME_CLAMP) {
        return (output_range){stage->output_min, stage->output_max};
    }
    const int32_t least = stage->output->type == QC_TYPE_U8 ? 0 : INT8_MIN;
    const int32_t min = stage->schemes & QC_SCHEME_SYMMETRIC ? -INT8_MAX : least;
    return (output_range){stage->relu ? stage->output->zero_point : min, least + UINT8_MAX};
}

/* QC_KERNEL_WHOLE_BIAS promises that this loses nothing. */
static int32_t *quantize_bias(const qc_stage *stage) {
    int32_t *steps = calloc(stage->output->c, sizeof *steps);
    const float *weight_scales = stage->weight_scales->data;
    for (uint32_t channel = 0; steps && stage->bias && channel < stage->output->c; channel++) {
        const double step = (double)stage->input->scale * weight_scales[channel];
        steps[channel] = (int32_t)lrint(((const float *)stage->bias->data)[channel] / step);
    }
    return steps;
}

static status set_up_conv(const operator_list *list, const qc_stage *stage) {
    const qc_tensor *input = stage->input;
    return input->type == QC_TYPE_U8
               ? xnn_setup_convolution2d_nhwc_qu8(list->items[0], input->n, input->h, input->w,
                                                  input->data, stage->output->data, NULL)
               : xnn_setup_convolution2d_nhwc_qc8(list->items[0], input->n, input->h, input->w,
                                                  input->data, stage->output->data, NULL);
}

static status make_uint8_conv(operator_list *list, const qc_stage *stage) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    const output_range range = range_of(stage);
    const status created = xnn_create_convolution2d_nhwc_qu8(
        height.pad_before, pad_after(width), pad_after(height), width.pad_before, height.taps,
        width.taps, height.stride, width.stride, height.dilation, width.dilation, stage->groups,
        input->c / stage->groups, output->c / stage->groups, input->c, output->c, input->zero_point,
        input->scale, stage->weights->zero_point, *(const float *)stage->weight_scales->data,
        stage->weights->data, stage->bias ? stage->bias->data : NULL, output->zero_point,
        output->scale, range.min, range.max, 0, &list->items[0]);
    return created ? created : set_up_conv(list, stage);
}

static status make_conv(operator_list *list, const qc_stage *stage) {
    if (stage->input->type == QC_TYPE_U8) {
        return make_uint8_conv(list, stage);
    }
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    const output_range range = range_of(stage);
    int32_t *bias = quantize_bias(stage);
    if (!bias) {
        return xnn_status_out_of_memory;
    }
    const status created = xnn_create_convolution2d_nhwc_qc8(
        height.pad_before, pad_after(width), pad_after(height), width.pad_before, height.taps,
        width.taps, height.stride, width.stride, height.dilation, width.dilation, stage->groups,
        input->c / stage->groups, output->c / stage->groups, input->c, output->c,
        (int8_t)input->zero_point, input->scale, stage->weight_scales->data, stage->weights->data,
        stage->bias ? bias : NULL, (int8_t)output->zero_point, output->scale, (int8_t)range.min,
        (int8_t)range.max, 0, &list->items[0]);
    free(bias);
    return created ? created : set_up_conv(list, stage);
}

/* XNNPACK calls a deconv's pads its output padding, and a negative pad_after its adjustment. */
static status make_deconv(operator_list *list, const qc_stage *stage) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    const output_range range = range_of(stage);
    const status created = xnn_create_deconvolution2d_nhwc_qs8(
        height.pad_before, pad_after(width), pad_after(height), width.pad_before, height.taps,
        width.taps, height.stride, width.stride, height.dilation, width.dilation, stage->groups,
        input->c / stage->groups, output->c / stage->groups, input->c, output->c,
        (int8_t)input->zero_point, input->scale, *(const float *)stage->weight_scales->data,
        stage->weights->data, stage->bias ? stage->bias->data : NULL, (int8_t)output->zero_point,
        output->scale, (int8_t)range.min, (int8_t)range.max, 0, &list->items[0]);
    return created
               ? created
               : xnn_setup_deconvolution2d_nhwc_qs8(list->items[0], input->n, input->h, input->w,
                                                    pad_after(height) - height.pad_after,
                                                    pad_after(width) - width.pad_after, input->data,
                                                    output->data, NULL);
}

static status make_linear(operator_list *list, const qc_stage *stage) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const output_range range = range_of(stage);
    const status created = xnn_create_fully_connected_nc_qs8(
        input->w, output->w, input->w, output->w, (int8_t)input->zero_point, input->scale,
        *(const float *)stage->weight_scales->data, stage->weights->data,
        stage->bias ? stage->bias->data : NULL, (int8_t)output->zero_point, output->scale,
        (int8_t)range.min, (int8_t)range.max, 0, &list->items[0]);
    return created ? created
                   : xnn_setup_fully_connected_nc_qs8(list->items[0], elements(input) / input->w,
                                                      input->data, output->data, NULL);
}

static status make_add(operator_list *list, const qc_stage *stage) {
    const qc_tensor *a = stage->input;
    const qc_tensor *b = stage->input_b;
    const qc_tensor *output = stage->output;
    const size_t shape[] = {a->n, a->h, a->w, a->c};
    const size_t shape_b[] = {b->n, b->h, b->w, b->c};
    const output_range range = range_of(stage);
    if (a->type == QC_TYPE_U8) {
        const status created = xnn_create_add_nd_qu8(a->zero_point, a->scale, b->zero_point,
                                                     b->scale, output->zero_point, output->scale,
                                                     range.min, range.max, 0, &list->items[0]);
        return created ? created
                       : xnn_setup_add_nd_qu8(list->items[0], 4, shape, 4, shape_b, a->data,
                                              b->data, output->data, NULL);
    }
    const status created =
        xnn_create_add_nd_qs8((int8_t)a->zero_point, a->scale, (int8_t)b->zero_point, b->scale,
                              (int8_t)output->zero_point, output->scale, (int8_t)range.min,
                              (int8_t)range.max, 0, &list->items[0]);
    if (created != xnn_status_success) {
        return created;
    }
    return xnn_setup_add_nd_qs8(list->items[0], 4, shape, 4, shape_b, a->data, b->data,
                                output->data, NULL);
}

/* One conversion of a whole tensor: the pair of their types picks it. */
static status make_convert(xnn_operator_t *made, const qc_tensor *from, const qc_tensor *to,
                           output_range range) {
    const size_t row = from->c;
    const size_t rows = elements(from) / row;
    status created;
    if (to->type == QC_TYPE_I8) {
        created = xnn_create_convert_nc_f32_qs8(row, row, row, to->scale, (int8_t)to->zero_point,
                                                (int8_t)range.min, (int8_t)range.max, 0, made);
        return created ? created
                       : xnn_setup_convert_nc_f32_qs8(*made, rows, from->data, to->data, NULL);
    }
    if (from->type == QC_TYPE_I8) {
        created = xnn_create_convert_nc_qs8_f32(row, row, row, from->scale,
                                                (int8_t)from->zero_point, 0, made);
        return created ? created
                       : xnn_setup_convert_nc_qs8_f32(*made, rows, from->data, to->data, NULL);
    }
    if (to->type == QC_TYPE_U8) {
        created = xnn_create_convert_nc_f32_qu8(row, row, row, to->scale, to->zero_point, range.min,
                                                range.max, 0, made);
        return created ? created
                       : xnn_setup_convert_nc_f32_qu8(*made, rows, from->data, to->data, NULL);
    }
    if (from->type == QC_TYPE_U8) {
        created =
            xnn_create_convert_nc_qu8_f32(row, row, row, from->scale, from->zero_point, 0, made);
        return created ? created
                       : xnn_setup_convert_nc_qu8_f32(*made, rows, from->data, to->data, NULL);
    }
    if (to->type == QC_TYPE_F16) {
        created = xnn_create_convert_nc_f32_f16(row, row, row, 0, made);
        return created ? created
                       : xnn_setup_convert_nc_f32_f16(*made, rows, from->data, to->data, NULL);
    }
    created = xnn_create_convert_nc_f16_f32(row, row, row, 0, made);
    return created ? created
                   : xnn_setup_convert_nc_f16_f32(*made, rows, from->data, to->data, NULL);
}

static status make_converts(operator_list *list, const qc_stage *stage) {
    const output_range range = range_of(stage);
    if (stage->input->type != QC_TYPE_F16 && stage->output->type != QC_TYPE_F16) {
        return make_convert(&list->items[0], stage->input, stage->output, range);
    }
    list->floats = malloc(elements(stage->input) * sizeof(float) + XNN_EXTRA_BYTES);
    if (!list->floats) {
        return xnn_status_out_of_memory;
    }
    qc_tensor between = *stage->input;
    between.type = QC_TYPE_F32;
    between.data = list->floats;
    const status first = make_convert(&list->items[0], stage->input, &between, range);
    return first ? first : make_convert(&list->items[1], &between, stage->output, range);
}

qc_outcome operator_list_make(operator_list *list, const qc_stage *stage, qc_message *message) {
    if (range_of(stage).min == range_of(stage).max) {
        qc_message_set(message, "XNNPACK takes no output range of one value");
        return QC_SKIP_DECLINED;
    }
    const qc_op op = stage->kernel->op;
    /* A baseline cannot hold these, since what they do to the heap differs from run to run. */
    if (op == QC_OP_DECONV && (stage->output->h + 1 < stage->height.stride ||
                               stage->output->w + 1 < stage->width.stride)) {
        qc_message_set(message, "XNNPACK may write past an output this small; see faults.c");
        return QC_SKIP_DECLINED;
    }
    const status made = op == QC_OP_CONV     ? make_conv(list, stage)
                        : op == QC_OP_DECONV ? make_deconv(list, stage)
                        : op == QC_OP_LINEAR ? make_linear(list, stage)
                        : op == QC_OP_ADD    ? make_add(list, stage)
                                             : make_converts(list, stage);
    if (made == xnn_status_unsupported_parameter) {
        qc_message_set(message, "XNNPACK takes no such ratio of input scale to output scale");
        return QC_SKIP_DECLINED;
    }
    qc_message_set(message, "XNNPACK could not make the operator: xnn_status %d", made);
    return made == xnn_status_success ? QC_OK : QC_ERROR;
}

bool operator_list_resize(const operator_list *list, const qc_stage *stage) {
    return set_up_conv(list, stage) == xnn_status_success;
}

bool operator_list_run(const operator_list *list) {
    return xnn_run_operator(list->items[0], NULL) == xnn_status_success &&
           (!list->items[1] || xnn_run_operator(list->items[1], NULL) == xnn_status_success);
}

void operator_list_free(operator_list *list) {
    for (int index = 0; index < 2 && list->items[index]; index++) {
        xnn_delete_operator(list->items[index]);
    }
    free(list->floats);
}
