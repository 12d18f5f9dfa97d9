#include "cases/given/npy.h"

#include "cases/shape.h"
#include "ref/floats.h"
#include "ref/range.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_BYTES 6
/* NumPy itself reads no longer one. */
#define MAX_HEADER_BYTES 10000
#define MAX_ITEM_BYTES 16

qc_npy_numbers qc_npy_spell(const uint32_t numbers[4], uint32_t rank) {
    qc_npy_numbers spelled = {""};
    for (uint32_t axis = 4 - rank; axis < 4; axis++) {
        qc_append(spelled.text, sizeof spelled.text, "%s%u", *spelled.text ? ", " : "",
                  numbers[axis]);
    }
    return spelled;
}

qc_npy_numbers qc_npy_spell_index(const uint32_t sizes[4], uint32_t rank, size_t element) {
    uint32_t index[4];
    for (int axis = 3; axis >= 0; axis--) {
        index[axis] = (uint32_t)(element % sizes[axis]);
        element /= sizes[axis];
    }
    return qc_npy_spell(index, rank);
}

static size_t element_count(const qc_npy *array) {
    return (size_t)array->sizes[0] * array->sizes[1] * array->sizes[2] * array->sizes[3];
}

static uint64_t read_number(const unsigned char *bytes, uint32_t count, bool big_endian) {
    uint64_t number = 0;
    for (uint32_t i = 0; i < count; i++) {
        number = number << 8 | bytes[big_endian ? i : count - 1 - i];
    }
    return number;
}

/* What follows a key of the header, which is a Python dictionary; or an empty text. */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool parse_type(const char *text, qc_npy *array, qc_error *error) {
    const int length = (int)strcspn(text, "'\"");
    if (length >= 3 && strchr("<>|", text[0]) && strchr("iuf", text[1])) {
        const unsigned long bytes = strtoul(text + 2, NULL, 10);
        array->big_endian = text[0] == '>';
        array->kind = text[1];
        array->item_bytes = (uint32_t)bytes;
        if (bytes == 2 || bytes == 4 || bytes == 8 ||
            bytes == (array->kind == 'f' ? sizeof(long double) : 1)) {
            return true;
        }
    }
    if (*text == '[') {
        return qc_error_set(error, "its elements are records, and not integers or floats");
    }
    return qc_error_set(error, "its type is '%.*s', which is not a type of integers or floats",
                        length < 40 ? length : 40, text);
}

static bool parse_sizes(const char *text, qc_npy *array, qc_error *error) {
    if (*text++ != '(') {
        return qc_error_set(error, "its header has no shape");
    }
    for (double elements = 1; *(text += strspn(text, " ,")) != ')'; array->rank++) {
        char *end = NULL;
        const unsigned long long size = strtoull(text, &end, 10);
        elements *= (double)size;
        if (!isdigit((unsigned char)*text)) {
            return qc_error_set(error, "the shape in its header is not a list of sizes");
        }
        if (array->rank == 4) {
            return qc_error_set(error, "it has more than four dimensions");
        }
        if (size == 0 || elements > QC_MAX_SIZE) {
            return qc_error_set(error, "it must have 1 to %d elements", QC_MAX_SIZE);
        }
        memmove(array->sizes, array->sizes + 1, 3 * sizeof *array->sizes);
        array->sizes[3] = (uint32_t)size;
        text = end;
    }
    return true;
}

static bool read_header(FILE *file, qc_npy *array, qc_error *error) {
    unsigned char start[MAGIC_BYTES + 2] = {0};
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, MAGIC, MAGIC_BYTES) != 0) {
        return qc_error_set(error, "it is not a .npy file, such as numpy.save writes");
    }
    if (start[MAGIC_BYTES] < 1 || start[MAGIC_BYTES] > 3) {
        return qc_error_set(error, "it is in version %d of the .npy format, not in 1, 2 or 3",
                            start[MAGIC_BYTES]);
    }
    const uint32_t length_bytes = start[MAGIC_BYTES] == 1 ? 2 : 4;
    const bool has_length = fread(start, length_bytes, 1, file) == 1;
    const uint64_t length = read_number(start, length_bytes, false);
    char header[MAX_HEADER_BYTES + 1] = "";
    if (!has_length || length > MAX_HEADER_BYTES || fread(header, length, 1, file) != 1) {
        return qc_error_set(error, "its header is cut short, or damaged");
    }
    array->offset = ftell(file);
    const char *order = value_of(header, "fortran_order");
    array->fortran_order = strncmp(order, "True", 4) == 0;
    if (!array->fortran_order && strncmp(order, "False", 5) != 0) {
        return qc_error_set(error, "its header has no fortran_order");
    }
    return parse_type(value_of(header, "descr"), array, error) &&
           parse_sizes(value_of(header, "shape"), array, error);
}

bool qc_npy_read_header(const char *path, qc_npy *array, qc_error *error) {
    *array = (qc_npy){.sizes = {1, 1, 1, 1}};
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode)) {
        return qc_error_set(error, "it is not a regular file");
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return qc_error_set(error, "%s", strerror(errno));
    }
    const bool read = read_header(file, array, error);
    (void)fclose(file);
    const size_t needed = element_count(array) * array->item_bytes;
    const size_t present = (size_t)(about.st_size - array->offset);
    return read && (present == needed ||
                    qc_error_set(error, "it has %zu bytes of elements, and its shape needs %zu",
                                 present, needed));
}

/* The widest float holds every 64-bit integer. */
static long double decode(const qc_npy *array, const unsigned char *bytes) {
    const uint32_t count = array->item_bytes;
    if (count > 8) {
        unsigned char ordered[MAX_ITEM_BYTES];
        for (uint32_t i = 0; i < count; i++) {
            ordered[i] = bytes[array->big_endian ? count - 1 - i : i];
        }
        long double wide = 0;
        memcpy(&wide, ordered, sizeof wide);
        return wide;
    }
    const uint64_t bits = read_number(bytes, count, array->big_endian);
    if (array->kind == 'u') {
        return bits;
    }
    if (array->kind == 'i') {
        const bool negative = bytes[array->big_endian ? 0 : count - 1] > INT8_MAX;
        return (int64_t)(negative && count < 8 ? bits | UINT64_MAX << 8 * count : bits);
    }
    if (count == 2) {
        return qc_half_to_float((uint16_t)bits);
    }
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } twice = {bits};
    return count == 4 ? single.value : twice.value;
}

/* NULL if the type holds the value, and else what the value should have been. */
static const char *misfit(qc_type type, long double value) {
    static const char *const integers[] = {[QC_TYPE_I8] = "a whole number from -128 to 127",
                                           [QC_TYPE_U8] = "a whole number from 0 to 255",
                                           [QC_TYPE_I32] = "a whole number that int32 holds"};
    if (!qc_type_is_float(type)) {
        const int32_t least = type == QC_TYPE_I32 ? INT32_MIN : qc_type_least(type);
        const int32_t most = type == QC_TYPE_I32 ? INT32_MAX : qc_type_most(type);
        return value >= least && value <= most && value == (int32_t)value ? NULL : integers[type];
    }
    if (isnan(value)) {
        return "a number";
    }
    const double greatest = type == QC_TYPE_F16 ? QC_HALF_GREATEST : FLT_MAX;
    if (isinf(value) ||
        (fabsl(value) <= greatest && qc_float_below((double)value, type) == value)) {
        return NULL;
    }
    return type == QC_TYPE_F16 ? "exactly an fp16 value; round with astype(numpy.float16)"
                               : "exactly an fp32 value; round with astype(numpy.float32)";
}

/* Where the file's element lies in C's order. */
static size_t position_of(const qc_npy *array, size_t stored) {
    size_t position = 0;
    for (int axis = 0; array->fortran_order && axis < 4; axis++) {
        position = position * array->sizes[axis] + stored % array->sizes[axis];
        stored /= array->sizes[axis];
    }
    return array->fortran_order ? position : stored;
}

static bool read_values(FILE *file, const qc_npy *array, qc_type type, void *values,
                        qc_error *error) {
    enum { BLOCK = 1024 };
    unsigned char block[BLOCK * MAX_ITEM_BYTES];
    const size_t count = element_count(array);
    for (size_t stored = 0; stored < count; stored++) {
        const size_t wanted = count - stored < BLOCK ? count - stored : BLOCK;
        if (stored % BLOCK == 0 && fread(block, array->item_bytes, wanted, file) != wanted) {
            return qc_error_set(error, "it cannot be read to its end");
        }
        const long double value = decode(array, block + stored % BLOCK * array->item_bytes);
        const size_t position = position_of(array, stored);
        const char *needed = misfit(type, value);
        if (needed) {
            return qc_error_set(error, "element [%s] is %.17Lg, which is not %s",
                                qc_npy_spell_index(array->sizes, array->rank, position).text, value,
                                needed);
        }
        qc_value_set(type, values, position, (double)value);
    }
    return true;
}

bool qc_npy_read_values(const char *path, const qc_npy *array, qc_type type, void *values,
                        qc_error *error) {
    FILE *file = fopen(path, "rbe");
    const bool read = file && fseek(file, array->offset, SEEK_SET) == 0
                          ? read_values(file, array, type, values, error)
                          : qc_error_set(error, "%s", strerror(errno));
    if (file) {
        (void)fclose(file);
    }
    return read;
}
