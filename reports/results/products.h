/* What each form of dot or matrix product became, beside what the driver claims for it. */
#ifndef QC_REPORTS_RESULTS_PRODUCTS_H
#define QC_REPORTS_RESULTS_PRODUCTS_H

#include "reports/results/identity.h"
#include "reports/results/pipelines.h"

typedef enum qc_claim {
    QC_CLAIM_NOT_ACCELERATED,
    QC_CLAIM_ACCELERATED,
    QC_CLAIM_OFFERED /* a feature, of whose speed Vulkan says nothing */
} qc_claim;

const char *qc_claim_name(qc_claim claim);

/* Its pointers lead into the pipelines. */
typedef struct qc_product_form {
    const char *form;
    qc_claim claim;
    /* Those that use this form and no other; those of them with machine code; and those whose code
     * has an instruction for it. */
    size_t pipelines, listed, native;
    size_t lost; /* they had such an instruction in the earlier run */
    qc_strings instructions;
    const qc_pipeline_record *example; /* one with no such instruction, if there is any */
} qc_product_form;

typedef struct qc_products {
    qc_product_form *items; /* in order of form */
    size_t count;
} qc_products;

qc_products qc_products_find(const qc_pipeline_list *pipelines, const qc_identity *device);
void qc_products_free(qc_products *products);

/* A new string, such as "v_dot4c_i32_i8 in 12 of 12 pipelines". */
char *qc_product_describe(const qc_product_form *product);

#endif
