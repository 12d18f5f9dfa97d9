#include "ref/layout.h"

#include "ref/floats.h"

#include <string.h>

const char *qc_layout_name(qc_layout layout) {
    static const char *const names[QC_LAYOUT_COUNT] = {"nchw", "nhwc", "4w",   "4c",
                                                       "4c1w", "4w4c", "4h4w", "texels"};
    return names[layout];
}

const char *qc_type_name(qc_type type) {
    static const char *const names[] = {"i8", "i32", "f16", "f32", "u8"};
    return names[type];
}

size_t qc_values_bytes(const qc_tensor *tensor) {
    return qc_tensor_elements(tensor) * qc_value_bytes(tensor->type);
}

size_t qc_broadcast_index(const qc_tensor *part, const qc_tensor *whole, size_t index) {
    const size_t row = index / whole->w;
    const size_t plane = row / whole->h;
    const size_t part_plane = plane / whole->c % part->n * part->c + plane % part->c;
    return (part_plane * part->h + row % part->h) * part->w + index % part->w;
}

size_t qc_layout_slots(const qc_tensor *tensor) {
    /* In every layout the batch is outermost, so the slots end where one more image would start. */
    return qc_layout_offset(tensor, tensor->n, 0, 0, 0);
}

size_t qc_layout_bytes(const qc_tensor *tensor) {
    return qc_round_up(qc_layout_slots(tensor) * qc_type_bytes(tensor->type), 16);
}

size_t qc_layout_offset(const qc_tensor *tensor, size_t n, size_t c, size_t h, size_t w) {
    const size_t channels = tensor->c;
    const size_t height = tensor->h;
    const size_t width = tensor->w;
    const size_t channel_blocks = qc_divide_up(channels, 4);
    const size_t height_blocks = qc_divide_up(height, 4);
    const size_t width_blocks = qc_divide_up(width, 4);
    switch (tensor->layout) {
    case QC_LAYOUT_NCHW:
        break;
    case QC_LAYOUT_NHWC:
        return ((n * height + h) * width + w) * channels + c;
    case QC_LAYOUT_4W:
        return ((n * channels + c) * height + h) * 4 * width_blocks + w;
    case QC_LAYOUT_4C:
        return ((n * height + h) * width + w) * 4 * channel_blocks + c;
    case QC_LAYOUT_4C1W:
        return (((n * height + h) * channel_blocks + c / 4) * width + w) * 4 + c % 4;
    case QC_LAYOUT_4W4C:
        return (((n * height + h) * width_blocks + w / 4) * channel_blocks + c / 4) * 16 +
               w % 4 * 4 + c % 4;
    case QC_LAYOUT_4H4W:
        return (((n * channels + c) * height_blocks + h / 4) * width_blocks + w / 4) * 16 +
               h % 4 * 4 + w % 4;
    case QC_LAYOUT_TEXELS:
        return (((n * channel_blocks + c / 4) * height + h) * width + w) * 4 + c % 4;
    }
    return ((n * channels + c) * height + h) * width + w;
}

qc_row_steps qc_layout_row_steps(const qc_tensor *tensor) {
    return (qc_row_steps){qc_layout_offset(tensor, 0, 0, 0, 1),
                          qc_layout_offset(tensor, 0, 0, 0, 4)};
}

qc_tensor qc_layout_with_padding(const qc_tensor *tensor) {
    qc_tensor padded = *tensor;
    uint32_t *const sizes[] = {&padded.c, &padded.h, &padded.w};
    for (int axis = 0; axis < 3; axis++) {
        /* The layout pads just those axes that can be rounded up with no more slots. */
        const uint32_t size = *sizes[axis];
        *sizes[axis] = qc_round_up(size, 4);
        if (qc_layout_slots(&padded) != qc_layout_slots(tensor)) {
            *sizes[axis] = size;
        }
    }
    return padded;
}

static inline void move_element(qc_type type, bool packing, char *slot, char *value) {
    if (type != QC_TYPE_F16) {
        memcpy(packing ? slot : value, packing ? value : slot, qc_value_bytes(type));
    } else if (packing) {
        *(uint16_t *)slot = qc_half_from_float(*(float *)value);
    } else {
        *(float *)value = qc_half_to_float(*(uint16_t *)slot);
    }
}

/* Always inlined, so that each type and direction gets a loop with no branch in it. */
__attribute__((always_inline)) static inline void
move_rows(const qc_tensor *tensor, qc_type type, bool packing, char *buffer, char *values) {
    const qc_row_steps steps = qc_layout_row_steps(tensor);
    const size_t width = tensor->w;
    for (size_t n = 0; n < tensor->n; n++) {
        for (size_t h = 0; h < tensor->h; h++) {
            for (size_t c = 0; c < tensor->c; c++) {
                char *slots = buffer + qc_layout_offset(tensor, n, c, h, 0) * qc_type_bytes(type);
                char *row =
                    values + ((n * tensor->c + c) * tensor->h + h) * width * qc_value_bytes(type);
                for (size_t w = 0; w < width; w++) {
                    move_element(type, packing,
                                 slots + qc_row_offset(steps, w) * qc_type_bytes(type),
                                 row + w * qc_value_bytes(type));
                }
            }
        }
    }
}

__attribute__((always_inline)) static inline void move(const qc_tensor *tensor, bool packing,
                                                       void *buffer, void *values) {
    if (tensor->type == QC_TYPE_F16) {
        move_rows(tensor, QC_TYPE_F16, packing, buffer, values);
    } else if (tensor->layout == QC_LAYOUT_NCHW) {
        if (buffer != values) {
            memcpy(packing ? buffer : values, packing ? values : buffer, qc_values_bytes(tensor));
        }
    } else if (qc_type_is_code(tensor->type)) {
        move_rows(tensor, QC_TYPE_I8, packing, buffer, values);
    } else {
        move_rows(tensor, QC_TYPE_I32, packing, buffer, values);
    }
}

void qc_layout_pack(const qc_tensor *tensor, const void *values, void *buffer) {
    move(tensor, true, buffer, (void *)values);
}

void qc_layout_unpack(const qc_tensor *tensor, const void *buffer, void *values) {
    move(tensor, false, (void *)buffer, values);
}
