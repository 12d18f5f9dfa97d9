/* The structs of backend.h as JSON, by a table with a row for each member that Python sees. */
#ifndef QC_HARNESS_PYTHON_MEMBERS_H
#define QC_HARNESS_PYTHON_MEMBERS_H

#include "qconform/backend.h"
#include "util/error.h"
#include "util/json.h"

typedef enum qc_member_kind {
    QC_MEMBER_BOOL,
    QC_MEMBER_SIGNED,
    QC_MEMBER_UNSIGNED,
    QC_MEMBER_FLOAT,
    QC_MEMBER_TEXT,
    QC_MEMBER_TEXTS, /* a list that ends with NULL */
    QC_MEMBER_ENUM,
    QC_MEMBER_MASK,
    QC_MEMBER_GROUP_SIZES, /* a mask in C, and the sizes themselves in Python */
    QC_MEMBER_TENSOR,
    QC_MEMBER_STRUCT
} qc_member_kind;

/* A table ends with a row of zeros. */
typedef struct qc_member {
    const char *name;
    size_t offset, bytes;
    qc_member_kind kind;
    const char *const *words;      /* of an enum's values, or a mask's bits; ends with NULL */
    const struct qc_member *inner; /* of a struct */
} qc_member;

extern const qc_member qc_backend_members[], qc_catalogue_members[], qc_kernel_members[],
    qc_device_members[], qc_opening_members[], qc_problem_members[], qc_stage_members[],
    qc_tensor_members[], qc_expectation_members[];

/* A new object. A tensor that a member points to is given by its index. */
json_t *qc_members_write(const qc_member *table, const void *from);

/* Sets the members that the object has, and refuses any other key. Strings stay the object's, and
 * lists of them are to be freed with qc_members_free. */
bool qc_members_read(const qc_member *table, json_t *object, void *to, qc_error *error);
void qc_members_free(const qc_member *table, void *read);

#endif
