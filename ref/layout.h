/* Where each element of a tensor lies in its buffer.
 *
 * "Values" are a tensor's logical elements in NCHW order, as int8_t, uint8_t, int32_t or float.
 * fp16 values are held as floats too. */
#ifndef QC_REF_LAYOUT_H
#define QC_REF_LAYOUT_H

#include "qconform/backend.h"

#define QC_LAYOUT_COUNT (QC_LAYOUT_TEXELS + 1)

static inline size_t qc_divide_up(size_t value, size_t divisor) {
    return (value + divisor - 1) / divisor;
}

static inline size_t qc_round_up(size_t value, size_t multiple) {
    return qc_divide_up(value, multiple) * multiple;
}

static inline size_t qc_tensor_elements(const qc_tensor *tensor) {
    return (size_t)tensor->n * tensor->c * tensor->h * tensor->w;
}

static inline bool qc_type_is_float(qc_type type) {
    return type == QC_TYPE_F16 || type == QC_TYPE_F32;
}

/* A code is a quantized value of 8 bits. */
static inline bool qc_type_is_code(qc_type type) {
    return type == QC_TYPE_I8 || type == QC_TYPE_U8;
}

/* Of a type of codes. */
static inline int32_t qc_type_least(qc_type type) {
    return type == QC_TYPE_U8 ? 0 : INT8_MIN;
}

static inline int32_t qc_type_most(qc_type type) {
    return qc_type_least(type) + UINT8_MAX;
}

/* One of the values of such a type. It has no branch, so that loops over it vectorize. */
static inline int32_t qc_code_at(qc_type type, const void *values, size_t index) {
    const int32_t sign_bit = -qc_type_least(type);
    return (((const uint8_t *)values)[index] ^ sign_bit) - sign_bit;
}

const char *qc_layout_name(qc_layout layout);
const char *qc_type_name(qc_type type);

/* Of one element among values. */
static inline size_t qc_value_bytes(qc_type type) {
    return qc_type_is_code(type) ? 1 : 4;
}

/* Of one element in a buffer. */
static inline size_t qc_type_bytes(qc_type type) {
    return type == QC_TYPE_F16 ? 2 : qc_value_bytes(type);
}

/* Of all the tensor's values. */
size_t qc_values_bytes(const qc_tensor *tensor);

/* The value of `part` that stands for that one of `whole`, whose sizes it has wherever it has
 * not 1. */
size_t qc_broadcast_index(const qc_tensor *part, const qc_tensor *whole, size_t index);

/* Logical elements and padding lanes. */
size_t qc_layout_slots(const qc_tensor *tensor);

/* The slots, rounded up to 16 bytes. */
size_t qc_layout_bytes(const qc_tensor *tensor);

/* In elements. */
size_t qc_layout_offset(const qc_tensor *tensor, size_t n, size_t c, size_t h, size_t w);

/* Along a row every layout advances by one step within four elements and by another across them. */
typedef struct qc_row_steps {
    size_t within, across;
} qc_row_steps;

qc_row_steps qc_layout_row_steps(const qc_tensor *tensor);

static inline size_t qc_row_offset(qc_row_steps steps, size_t w) {
    return w / 4 * steps.across + w % 4 * steps.within;
}

/* The same tensor, with its sizes rounded up so that its padding lanes are elements too. */
qc_tensor qc_layout_with_padding(const qc_tensor *tensor);

/* Whether the buffer starts with the very bytes of the values. */
static inline bool qc_layout_is_values(const qc_tensor *tensor) {
    return tensor->layout == QC_LAYOUT_NCHW && tensor->type != QC_TYPE_F16;
}

/* Leaves the padding lanes as they are. With qc_layout_is_values, both may be one array. */
void qc_layout_pack(const qc_tensor *tensor, const void *values, void *buffer);
void qc_layout_unpack(const qc_tensor *tensor, const void *buffer, void *values);

#endif
