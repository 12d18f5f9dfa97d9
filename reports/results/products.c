#include "reports/results/products.h"

#include "reports/results/machine_code.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define MAX_INSTRUCTIONS_NAMED 4

const char *qc_claim_name(qc_claim claim) {
    static const char *const names[] = {[QC_CLAIM_NOT_ACCELERATED] = "not accelerated",
                                        [QC_CLAIM_ACCELERATED] = "accelerated",
                                        [QC_CLAIM_OFFERED] = "offered"};
    return names[claim];
}

static qc_product_form *product_of(qc_products *products, const char *form,
                                   const qc_identity *device) {
    for (size_t i = 0; i < products->count; i++) {
        if (strcmp(products->items[i].form, form) == 0) {
            return &products->items[i];
        }
    }
    products->items = qc_grow(products->items, products->count, sizeof *products->items);
    products->items[products->count] = (qc_product_form){
        .form = form,
        .claim = qc_strings_has(&device->accelerated, form) ? QC_CLAIM_ACCELERATED
                 : qc_strings_has(&device->features, form)  ? QC_CLAIM_OFFERED
                                                            : QC_CLAIM_NOT_ACCELERATED};
    return &products->items[products->count++];
}

static qc_strings serving(const qc_compiled *compiled, const char *form) {
    qc_strings found = {0};
    for (size_t i = 0; i < compiled->instructions.count; i++) {
        if (qc_instruction_serves(compiled->instructions.items[i], form)) {
            qc_strings_add(&found, compiled->instructions.items[i]);
        }
    }
    return found;
}

static void count_pipeline(qc_product_form *product, const qc_pipeline_record *pipeline) {
    qc_strings now = serving(&pipeline->now, product->form);
    qc_strings before = serving(&pipeline->before, product->form);
    const bool lacks = pipeline->now.has_machine_code && now.count == 0;
    const bool is_first_to_lack = lacks && product->native == product->listed;
    if (!product->example || is_first_to_lack) {
        product->example = pipeline;
    }
    product->pipelines++;
    product->listed += pipeline->now.has_machine_code;
    product->native += now.count > 0;
    product->lost += lacks && before.count > 0;
    qc_strings_unite(&product->instructions, &now);
    qc_strings_free(&now);
    qc_strings_free(&before);
}

static int compare_products(const void *left, const void *right) {
    return strcmp(((const qc_product_form *)left)->form, ((const qc_product_form *)right)->form);
}

qc_products qc_products_find(const qc_pipeline_list *pipelines, const qc_identity *device) {
    qc_products products = {0};
    for (size_t i = 0; i < pipelines->count; i++) {
        const qc_pipeline_record *pipeline = &pipelines->items[i];
        /* With two forms in one shader, an instruction might be the other's. */
        if (pipeline->products.count == 1) {
            count_pipeline(product_of(&products, pipeline->products.items[0], device), pipeline);
        }
    }
    if (products.count) {
        qsort(products.items, products.count, sizeof *products.items, compare_products);
    }
    return products;
}

void qc_products_free(qc_products *products) {
    for (size_t i = 0; i < products->count; i++) {
        qc_strings_free(&products->items[i].instructions);
    }
    free(products->items);
}

char *qc_product_describe(const qc_product_form *product) {
    if (product->listed == 0) {
        return qc_duplicate("unknown, since the driver gives no machine code");
    }
    const qc_phrase all = qc_counted(product->listed, "pipeline");
    char *text = qc_join(&product->instructions, " or ", MAX_INSTRUCTIONS_NAMED);
    if (product->native == 0) {
        qc_replace(&text, "no such instruction in %s", all.text);
    } else {
        qc_replace(&text, "%s in %s of %s", text, qc_number(product->native).text, all.text);
    }
    if (product->lost) {
        qc_replace(&text, "%s; %s had one in the earlier run", text, qc_number(product->lost).text);
    }
    return text;
}
