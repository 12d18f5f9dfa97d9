/* From qconform's stages to XNNPACK's operators, as of its release of February 2022. */
#ifndef OPERATORS_H
#define OPERATORS_H

#include <qconform/backend.h>
#include <xnnpack.h>

/* What runs one stage, in place on the stage's buffers. It starts zeroed. */
typedef struct operator_list {
    xnn_operator_t items[2]; /* the second only for fp16, which passes through fp32 */
    float *floats;           /* between the two */
} operator_list;

/* Free the list whatever the outcome. */
qc_outcome operator_list_make(operator_list *list, const qc_stage *stage, qc_message *message);
/* Of a conv, which keeps its packed weights. */
bool operator_list_resize(const operator_list *list, const qc_stage *stage);
bool operator_list_run(const operator_list *list);
void operator_list_free(operator_list *list);

#endif
