/* benchdnn's notations for matrix products: --matmul and --ip. */
#ifndef QC_CASES_MATRIX_BENCHDNN_H
#define QC_CASES_MATRIX_BENCHDNN_H

#include "cases/suites.h"

typedef enum qc_product_reading {
    QC_PRODUCT_OK,
    /* The same products, with a batch axis that only one operand has counted among the rows or the
     * outputs. A linear broadcasts only all of its weights. */
    QC_PRODUCT_FOLDED,
    QC_PRODUCT_EMPTY,   /* a size is 0 */
    QC_PRODUCT_GROUPED, /* MxK:GxKxN, in which --grouped deals the rows to the G matrices */
    QC_PRODUCT_HUGE,    /* a size is past QC_MAX_SIZE */
    QC_PRODUCT_BAD
} qc_product_reading;

/* Each reads one word, such as 3x10x30:1x30x16 or mb10ic30oc16, and fills the error only for a bad
 * one. A `batch` other than 0 replaces the batch of --matmul, and the mb of --ip. */
qc_product_reading qc_matmul_parse(const char *text, int32_t batch, qc_user_shape *product,
                                   qc_error *error);
qc_product_reading qc_inner_product_parse(const char *text, int32_t batch, qc_user_shape *product,
                                          qc_error *error);

/* As --conv, --deconv or --matmul reads it. */
void qc_user_shape_print(const qc_user_shape *listed, char text[QC_SHAPE_CAPACITY]);

#endif
