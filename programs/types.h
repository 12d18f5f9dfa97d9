/* The types of a program's values, and how a number of each is held in 64 bits. */
#ifndef QC_PROGRAMS_TYPES_H
#define QC_PROGRAMS_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The sign of an integer type is only declared: as in SPIR-V, the opcode decides the result. */
typedef enum qc_scalar_kind {
    QC_SCALAR_NONE,
    QC_SCALAR_BOOL,
    QC_SCALAR_SIGNED,
    QC_SCALAR_UNSIGNED,
    QC_SCALAR_FLOAT
} qc_scalar_kind;

typedef enum qc_matrix_use { QC_MATRIX_NONE, QC_MATRIX_A, QC_MATRIX_B, QC_MATRIX_C } qc_matrix_use;

typedef struct qc_value_type {
    uint8_t kind;   /* a qc_scalar_kind */
    uint8_t bits;   /* 1 for a bool */
    uint8_t count;  /* 1 to 4 components; 1 for a matrix */
    uint8_t matrix; /* a qc_matrix_use. The program's header has the sizes */
} qc_value_type;

#define QC_VALUE_TYPE_CAPACITY 16

static inline qc_value_type qc_vector_type(qc_scalar_kind kind, unsigned bits, unsigned count) {
    return (qc_value_type){.kind = (uint8_t)kind, .bits = (uint8_t)bits, .count = (uint8_t)count};
}

static inline qc_value_type qc_with_count(qc_value_type type, unsigned count) {
    return qc_vector_type(type.kind, type.bits, count);
}

static inline qc_value_type qc_with_kind(qc_value_type type, qc_scalar_kind kind) {
    type.kind = (uint8_t)kind;
    return type;
}

static inline bool qc_is_integer(qc_value_type type) {
    return type.kind == QC_SCALAR_SIGNED || type.kind == QC_SCALAR_UNSIGNED;
}

static inline bool qc_is_scalar(qc_value_type type) {
    return type.count == 1 && !type.matrix;
}

/* Equal but for the declared sign. */
static inline bool qc_types_match(qc_value_type a, qc_value_type b) {
    return (a.kind == b.kind || (qc_is_integer(a) && qc_is_integer(b))) && a.bits == b.bits &&
           a.count == b.count && a.matrix == b.matrix;
}

static inline bool qc_types_equal(qc_value_type a, qc_value_type b) {
    return a.kind == b.kind && qc_types_match(a, b);
}

/* Bytes from one element of an array to the next, by std430. */
static inline uint32_t qc_type_stride(qc_value_type type) {
    return type.bits / 8u * (type.count == 3 ? 4u : type.count);
}

bool qc_value_type_is_valid(qc_value_type type);

/* Such as "i8", "u32x4", "boolx2", "f16" and, for a matrix, "i8a". */
void qc_value_type_print(qc_value_type type, char text[QC_VALUE_TYPE_CAPACITY]);
bool qc_value_type_parse(const char *text, qc_value_type *type);

/* ---- Numbers: the low `bits` bits hold the value, and the rest are zero. ---- */

static inline uint64_t qc_low_bits(unsigned bits) {
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static inline int64_t qc_signed_value(uint64_t number, unsigned bits) {
    const uint64_t below_sign = qc_low_bits(bits) >> 1;
    return number > below_sign ? -(int64_t)(~number & below_sign) - 1 : (int64_t)number;
}

/* Of a float of 16 or 32 bits. NaN for a denormal, an infinity or a NaN, which no program holds. */
double qc_real_value(uint64_t number, unsigned bits);

/* False unless the value is zero or a normal float of that width, exactly. Zero has no sign. */
bool qc_real_number(double value, unsigned bits, uint64_t *number);

#endif
