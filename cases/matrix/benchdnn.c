#include "cases/matrix/benchdnn.h"

#include "cases/matrix/matrix.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As in oneDNN. */
#define MOST_AXES 12

/* Sizes are doubles, since their products may pass every integer type. */
typedef struct operand_sizes {
    int count;
    double of[MOST_AXES];
} operand_sizes;

static bool read_size(const char **text, double *size, qc_error *error) {
    char *end = NULL;
    if (!isdigit((unsigned char)**text)) {
        return qc_error_set(error, "expected a size at \"%.16s\"", *text);
    }
    *size = (double)strtoull(*text, &end, 10);
    *text = end;
    return true;
}

static bool read_operand(const char **text, operand_sizes *sizes, qc_error *error) {
    do {
        if (sizes->count == MOST_AXES) {
            return qc_error_set(error, "a tensor has more than %d sizes", MOST_AXES);
        }
        *text += sizes->count > 0;
        if (!read_size(text, &sizes->of[sizes->count++], error)) {
            return false;
        }
    } while (**text == 'x');
    return true;
}

static bool read_end(const char *text, const char *expected, qc_error *error) {
    text += strspn(text, "_");
    if (*text == 'n') {
        return qc_shape_name_is_last(text + 1, error);
    }
    return *text == '\0' || qc_error_set(error, "expected %s at \"%.16s\"", expected, text);
}

/* The input, the weights and, where the word has them, the sizes of the output. */
static bool read_operands(const char *text, operand_sizes operands[3], qc_error *error) {
    for (int index = 0; index == 0 || (index < 3 && *text == ':'); index++) {
        text += index > 0;
        if (!read_operand(&text, &operands[index], error)) {
            return false;
        }
    }
    return read_end(text, "x, : or a name", error) &&
           ((operands[0].count >= 2 && operands[1].count > 0) ||
            qc_error_set(error, "expected two matrices, as in 10x30:30x16"));
}

static bool operands_agree(const operand_sizes operands[3], qc_error *error) {
    const int rank = operands[0].count;
    const double *input = operands[0].of;
    const double *weights = operands[1].of;
    if (operands[1].count != rank) {
        return qc_error_set(error, "the input has %d sizes, and the weights have %d", rank,
                            operands[1].count);
    }
    if (input[rank - 1] != weights[rank - 2]) {
        return qc_error_set(error, "the input's depth is %.0f, and that of the weights is %.0f",
                            input[rank - 1], weights[rank - 2]);
    }
    bool has_output = operands[2].count == rank && operands[2].of[rank - 2] == input[rank - 2] &&
                      operands[2].of[rank - 1] == weights[rank - 1];
    for (int axis = 0; axis < rank - 2; axis++) {
        if (input[axis] != weights[axis] && input[axis] != 1 && weights[axis] != 1) {
            return qc_error_set(error, "the batch sizes %.0f and %.0f differ, and neither is 1",
                                input[axis], weights[axis]);
        }
        has_output &= operands[2].of[axis] == (input[axis] == 1 ? weights[axis] : input[axis]);
    }
    return operands[2].count == 0 || has_output ||
           qc_error_set(error, "the third tensor is not the product of the first two");
}

static qc_product_reading make_product(const double sizes[QC_MATRIX_AXES], bool batched_weights,
                                       qc_user_shape *product) {
    if (sizes[0] * sizes[1] * sizes[2] * sizes[3] == 0) {
        return QC_PRODUCT_EMPTY;
    }
    if (fmax(fmax(sizes[0], sizes[1]), fmax(sizes[2], sizes[3])) > QC_MAX_SIZE) {
        return QC_PRODUCT_HUGE;
    }
    *product = (qc_user_shape){.shape = qc_matrix_shape((int32_t)sizes[0], (int32_t)sizes[1],
                                                        (int32_t)sizes[2], (int32_t)sizes[3]),
                               .is_product = true,
                               .batched_weights = batched_weights && sizes[QC_MATRIX_BATCH] > 1};
    return QC_PRODUCT_OK;
}

static qc_product_reading refuse(const char *text, qc_error *error) {
    qc_error_set(error, "%.200s, in the shape \"%.200s\"", error->text, text);
    return QC_PRODUCT_BAD;
}

qc_product_reading qc_matmul_parse(const char *text, int32_t batch, qc_user_shape *product,
                                   qc_error *error) {
    operand_sizes operands[3] = {0};
    if (!read_operands(text, operands, error)) {
        return refuse(text, error);
    }
    const int rank = operands[0].count;
    const double *input = operands[0].of;
    const double *weights = operands[1].of;
    if (rank == 2 && operands[1].count == 3 && input[1] == weights[1]) {
        return QC_PRODUCT_GROUPED;
    }
    if (!operands_agree(operands, error)) {
        return refuse(text, error);
    }
    double of_both = 1;
    double of_input = 1;
    double of_weights = 1;
    for (int axis = 0; axis < rank - 2; axis++) {
        const bool shared = input[axis] == weights[axis];
        of_both *= shared ? input[axis] : 1;
        of_input *= shared ? 1 : input[axis];
        of_weights *= shared ? 1 : weights[axis];
    }
    const bool batched = of_both != 1;
    const double own_batch = batched ? of_both : of_input;
    const double sizes[] = {batch ? batch : own_batch, input[rank - 2] * (batched ? of_input : 1),
                            weights[rank - 1] * of_weights, input[rank - 1]};
    const qc_product_reading reading = make_product(sizes, batched, product);
    const bool folded = of_weights > 1 || (batched && of_input > 1);
    return reading == QC_PRODUCT_OK && folded ? QC_PRODUCT_FOLDED : reading;
}

static const char *const keys[] = {"mb", "ic", "oc", "id", "ih", "iw"};
enum { ROWS, CHANNELS, OUTPUTS, PLANES, HEIGHT, WIDTH, KEY_COUNT };

/* It leaves -1 for a key that is not given. */
static bool read_keys(const char *text, double values[KEY_COUNT], qc_error *error) {
    for (;;) {
        text += strspn(text, "_");
        int key = 0;
        while (key < KEY_COUNT && strncmp(text, keys[key], 2) != 0) {
            key++;
        }
        if (key == KEY_COUNT) {
            break;
        }
        if (values[key] >= 0) {
            return qc_error_set(error, "%s is given twice", keys[key]);
        }
        text += 2;
        if (!read_size(&text, &values[key], error)) {
            return false;
        }
    }
    if (!read_end(text, "mb, ic, id, ih, iw or oc", error)) {
        return false;
    }
    if (values[CHANNELS] <= 0 || values[OUTPUTS] <= 0) {
        return qc_error_set(error, "%s is missing or 0", values[CHANNELS] <= 0 ? "ic" : "oc");
    }
    return values[PLANES] <= 0 || (values[HEIGHT] > 0) == (values[WIDTH] > 0) ||
           qc_error_set(error, "id needs both of ih and iw, or neither");
}

qc_product_reading qc_inner_product_parse(const char *text, int32_t batch, qc_user_shape *product,
                                          qc_error *error) {
    double values[KEY_COUNT] = {-1, -1, -1, -1, -1, -1};
    if (!read_keys(text, values, error)) {
        return refuse(text, error);
    }
    /* An axis that is left out copies the one before it. */
    double depth = values[CHANNELS];
    double size = 1;
    for (int key = PLANES; key <= WIDTH; key++) {
        size = values[key] > 0 ? values[key] : size;
        depth *= size;
    }
    const double rows = values[ROWS] < 0 ? 2 : values[ROWS];
    return make_product((double[]){1, batch ? batch : rows, values[OUTPUTS], depth}, false,
                        product);
}

void qc_user_shape_print(const qc_user_shape *listed, char text[QC_SHAPE_CAPACITY]) {
    const qc_shape *shape = &listed->shape;
    const int32_t rows = qc_matrix_size(shape, QC_MATRIX_ROWS);
    const int32_t outputs = qc_matrix_size(shape, QC_MATRIX_OUTPUTS);
    const int32_t depth = qc_matrix_size(shape, QC_MATRIX_DEPTH);
    if (!listed->is_product) {
        qc_shape_print(shape, text);
    } else if (shape->batch == 1) {
        (void)snprintf(text, QC_SHAPE_CAPACITY, "%dx%d:%dx%d", rows, depth, depth, outputs);
    } else {
        (void)snprintf(text, QC_SHAPE_CAPACITY, "%dx%dx%d:%dx%dx%d", shape->batch, rows, depth,
                       listed->batched_weights ? shape->batch : 1, depth, outputs);
    }
}
