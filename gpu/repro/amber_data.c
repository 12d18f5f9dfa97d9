#include "gpu/repro/amber_data.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define ROW_BYTES 32
/* Each value in a gap takes a line. */
#define WIDEST_GAP 256

typedef struct element_type {
    size_t bytes;
    bool is_signed, is_float, in_hexadecimal;
} element_type;

static bool must_stay(const qc_amber_object *object) {
    const qc_expectation *expectation = object->expectation;
    return expectation && !object->image && expectation->lowest == expectation->highest &&
           memcmp(object->start, expectation->lowest, object->bytes) == 0;
}

static element_type type_of(const qc_amber_object *object) {
    static const element_type types[] = {[QC_TYPE_I8] = {1, .is_signed = true},
                                         [QC_TYPE_U8] = {1, .is_signed = false},
                                         [QC_TYPE_I32] = {4, .is_signed = true},
                                         [QC_TYPE_F16] = {2, false, true, true},
                                         [QC_TYPE_F32] = {4, false, true, true}};
    static const qc_type of_texels[] = {[QC_FORMAT_RGBA32I] = QC_TYPE_I32,
                                        [QC_FORMAT_RGBA16F] = QC_TYPE_F16,
                                        [QC_FORMAT_RGBA32F] = QC_TYPE_F32};
    if (object->image && !(object->image->format == QC_FORMAT_RGBA32I && object->expectation)) {
        return types[of_texels[object->image->format]];
    }
    if (object->expectation && !must_stay(object)) {
        return types[object->expectation->tensor->type];
    }
    return (element_type){object->bytes % 4 ? 1 : 4, .in_hexadecimal = true};
}

static int64_t top_bit(element_type type) {
    return INT64_C(1) << (8 * type.bytes - 1);
}

static int64_t value_at(element_type type, const void *data, size_t offset) {
    const uint8_t *at = (const uint8_t *)data + offset;
    uint16_t half = 0;
    uint32_t word = *at;
    if (type.bytes == 2) {
        memcpy(&half, at, sizeof half);
        word = half;
    } else if (type.bytes == 4) {
        memcpy(&word, at, sizeof word);
    }
    return type.is_signed && word >= top_bit(type) ? word - 2 * top_bit(type) : word;
}

static void print_value(FILE *out, element_type type, int64_t value) {
    if (type.in_hexadecimal) {
        QC_PRINT(" 0x%0*" PRIx64, 2 * (int)type.bytes, value);
    } else {
        QC_PRINT(" %" PRId64, value);
    }
}

/* ---- Ranges ---- */

/* The bits of the floats around zero are two ranges. They are what remains under an upper bound on
 * the bits as unsigned, and another on the bits as signed. */
enum { LOW, HIGH, SIGNED_HIGH, BOUNDS };

typedef struct range {
    int64_t of[BOUNDS];
} range;

static range whole_range(element_type type) {
    const int64_t low = type.is_signed ? -top_bit(type) : 0;
    return (range){{low, low + 2 * top_bit(type) - 1, top_bit(type) - 1}};
}

static range range_at(const qc_amber_object *object, element_type type, size_t offset) {
    const qc_tensor *tensor = object->expectation->tensor;
    const size_t at = object->host_offset + offset;
    const int64_t low = value_at(type, object->expectation->lowest, at);
    const int64_t high = value_at(type, object->expectation->highest, at);
    const int64_t sign = top_bit(type), size_bits = sign - 1;
    const bool in_guard = at < tensor->guard_bytes || at >= tensor->guard_bytes + tensor->bytes;
    if (!type.is_float || (in_guard && low == high)) {
        return (range){{low, high, size_bits}};
    }
    if ((low & size_bits) > (type.bytes == 2 ? 0x7c00 : 0x7f800000)) {
        return whole_range(type);
    }
    if (high > sign) {
        return (range){{high, low, size_bits}};
    }
    if (low > 0 && low < sign) {
        return (range){{low, high, size_bits}};
    }
    return (range){{0, low | sign, high & size_bits}};
}

static bool needs_signed_view(const qc_amber_object *object) {
    const element_type type = type_of(object);
    bool needs = false;
    for (size_t at = 0; type.is_float && object->expectation && at < object->bytes;
         at += type.bytes) {
        needs |= range_at(object, type, at).of[SIGNED_HIGH] < top_bit(type) - 1;
    }
    return needs;
}

bool qc_amber_allows_choice(const qc_amber_object *object) {
    const element_type type = type_of(object);
    const range whole = whole_range(type);
    bool allows = false;
    for (size_t at = 0; !must_stay(object) && at < object->bytes; at += type.bytes) {
        const range own = range_at(object, type, at);
        const bool is_zero = own.of[HIGH] == top_bit(type) && own.of[SIGNED_HIGH] == 0;
        allows |= own.of[LOW] < own.of[HIGH] && !is_zero && memcmp(&own, &whole, sizeof own) != 0;
    }
    return allows;
}

static bool is_listed(const qc_amber_object *object, const qc_gap *gap) {
    return !object->image && !type_of(object).is_float && gap->above - gap->below <= WIDEST_GAP;
}

bool qc_amber_misses_gaps(const qc_amber_object *object) {
    bool misses = false;
    for (size_t i = 0; i < object->expectation->gap_count; i++) {
        misses |= !is_listed(object, &object->expectation->gaps[i]);
    }
    return misses;
}

/* ---- Printing ---- */

/* An image of floats or of packed bytes has a twin of integers, through which its bits go in and
 * come out. */
static const char *bits_suffix(const qc_amber_object *object) {
    const element_type type = type_of(object);
    return object->image && (type.is_float || type.bytes == 1) ? "_bits" : "";
}

static void print_extent(FILE *out, const qc_job_image *image) {
    QC_PRINT(" DIM_%uD WIDTH %u HEIGHT %u", image->dimensions, image->extent[0], image->extent[1]);
    if (image->dimensions == 3) {
        QC_PRINT(" DEPTH %u", image->extent[2]);
    }
}

static void print_head(FILE *out, const qc_amber_object *object, const char *suffix,
                       element_type type) {
    const char *sign = type.is_signed ? "" : "u";
    if (object->image) {
        /* COPY needs one element for each texel, and only a matrix holds 16 bytes. */
        QC_PRINT("IMAGE %s%s DATA_TYPE %s<%sint%zu>", object->name.text, suffix,
                 type.bytes == 1 ? "mat4x4" : "vec4", sign, 8 * type.bytes);
        print_extent(out, object->image);
    } else {
        QC_PRINT("BUFFER %s%s DATA_TYPE %sint%zu", object->name.text, suffix, sign, 8 * type.bytes);
    }
}

static void print_fill(FILE *out, const qc_amber_object *object, element_type type, int64_t value) {
    if (!object->image) {
        QC_PRINT(" SIZE %zu", object->bytes / type.bytes);
    }
    QC_PRINT(" FILL %" PRId64 "\n", value);
}

void qc_amber_print_declaration(FILE *out, const qc_amber_object *object) {
    const element_type type = type_of(object);
    const char *name = object->name.text;
    print_head(out, object, bits_suffix(object), type);
    if (memcmp(object->start, object->start + type.bytes, object->bytes - type.bytes) == 0) {
        print_fill(out, object, type, value_at(type, object->start, 0));
    } else {
        QC_PRINT(" DATA");
        for (size_t at = 0; at < object->bytes; at += type.bytes) {
            QC_PRINT("%s", at % ROW_BYTES ? "" : "\n ");
            print_value(out, type, value_at(type, object->start, at));
        }
        QC_PRINT("\nEND\n");
    }
    if (*bits_suffix(object)) {
        QC_PRINT("IMAGE %s FORMAT %s", name, qc_format_name(object->image->format));
        print_extent(out, object->image);
        QC_PRINT(" FILL %s\nCOPY %s_bits TO %s\n", type.is_float ? "0.0" : "0", name, name);
    }
    if (must_stay(object)) {
        print_head(out, object, "_before", type);
        print_fill(out, object, type, 0);
        QC_PRINT("COPY %s TO %s_before\n", name, name);
    }
    if (needs_signed_view(object)) {
        print_head(out, object, "_signed", (element_type){type.bytes, .is_signed = true});
        print_fill(out, object, type, 0);
    }
    QC_PRINT("\n");
}

static void print_row(FILE *out, const qc_amber_object *object, element_type type, size_t start,
                      size_t end) {
    const range whole = whole_range(type);
    range ranges[ROW_BYTES];
    size_t count = (end - start) / type.bytes;
    /* Without the padding at its end, a row may be exact. An image's rows hold whole texels. */
    for (; !object->image && count > 1; count--) {
        const range last = range_at(object, type, start + (count - 1) * type.bytes);
        if (memcmp(&last, &whole, sizeof whole) != 0) {
            break;
        }
    }
    bool is_exact = true, binds[BOUNDS] = {false};
    for (size_t i = 0; i < count; i++) {
        ranges[i] = range_at(object, type, start + i * type.bytes);
        is_exact &= ranges[i].of[LOW] == ranges[i].of[HIGH];
        for (int bound = 0; bound < BOUNDS; bound++) {
            binds[bound] |= ranges[i].of[bound] != whole.of[bound];
        }
    }
    for (int bound = 0; bound < (is_exact ? 1 : BOUNDS); bound++) {
        if (!is_exact && !binds[bound]) {
            continue;
        }
        const char *comparison = bound == LOW ? "GE" : "LE";
        QC_PRINT("EXPECT %s%s IDX %zu %s", object->name.text,
                 bound == SIGNED_HIGH ? "_signed" : bits_suffix(object), start,
                 is_exact ? "EQ" : comparison);
        for (size_t i = 0; i < count; i++) {
            print_value(out, type, ranges[i].of[bound]);
        }
        QC_PRINT("\n");
    }
}

static void print_rows(FILE *out, const qc_amber_object *object, size_t start, size_t end) {
    const element_type type = type_of(object);
    for (; start < end; start += ROW_BYTES) {
        print_row(out, object, type, start, end - start < ROW_BYTES ? end : start + ROW_BYTES);
    }
}

static void print_gaps(FILE *out, const qc_amber_object *object) {
    for (size_t i = 0; i < object->expectation->gap_count; i++) {
        const qc_gap *gap = &object->expectation->gaps[i];
        if (!is_listed(object, gap)) {
            continue;
        }
        for (int64_t value = llround(gap->below) + 1; value < llround(gap->above); value++) {
            QC_PRINT("EXPECT %s IDX %" PRIu64 " NE %" PRId64 "\n", object->name.text,
                     gap->element * type_of(object).bytes, value);
        }
    }
}

void qc_amber_print_expectations(FILE *out, const qc_amber_object *object) {
    const char *name = object->name.text;
    const qc_tensor *tensor = object->expectation->tensor;
    QC_PRINT("\n# %s (%ux%ux%ux%u)\n", object->expectation->label, tensor->n, tensor->c, tensor->h,
             tensor->w);
    if (must_stay(object)) {
        QC_PRINT("EXPECT %s EQ_BUFFER %s_before\n", name, name);
        return;
    }
    if (*bits_suffix(object)) {
        QC_PRINT("COPY %s TO %s_bits\n", name, name);
    }
    if (needs_signed_view(object)) {
        QC_PRINT("COPY %s TO %s_signed\n", name, name);
    }
    const size_t guard = object->image ? 0 : tensor->guard_bytes;
    print_rows(out, object, guard, object->bytes - guard);
    print_gaps(out, object);
    if (guard) {
        QC_PRINT("# The bytes on either side of it, which nothing may write.\n");
        print_rows(out, object, 0, guard);
        print_rows(out, object, object->bytes - guard, object->bytes);
    }
}
