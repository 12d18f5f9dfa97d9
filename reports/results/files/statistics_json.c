#include "reports/results/files/statistics_json.h"

#include "reports/results/pipelines_json.h"
#include "reports/results/products.h"
#include "reports/results/record_json.h"
#include "reports/results/statistics.h"

#include <stdlib.h>

static json_t *products_json(const qc_results *results) {
    qc_products products = qc_products_find(&results->pipelines, results->header.device);
    json_t *array = json_array();
    for (size_t i = 0; i < products.count; i++) {
        const qc_product_form *product = &products.items[i];
        char *text = qc_product_describe(product);
        json_array_append_new(
            array,
            json_pack("{so ss sI sI sI sI so so so}", "form", qc_text_json(product->form), "claim",
                      qc_claim_name(product->claim), "pipelines", (json_int_t)product->pipelines,
                      "with_machine_code", (json_int_t)product->listed, "with_instruction",
                      (json_int_t)product->native, "lost", (json_int_t)product->lost,
                      "instructions", qc_strings_json(product->instructions.items), "example",
                      qc_text_json(product->example->name), "text", qc_text_json(text)));
        free(text);
    }
    qc_products_free(&products);
    return array;
}

static json_t *sums_json(const qc_statistic_sums *sums) {
    json_t *object = json_pack("{so sb so?}", "name", qc_text_json(sums->name), "higher_is_better",
                               sums->higher_is_better, "total", qc_figure_json(sums->total));
    if (sums->compared) {
        json_object_update_new(
            object,
            json_pack("{so? so? sI sI sI}", "before", qc_figure_json(sums->before), "after",
                      qc_figure_json(sums->after), "better", (json_int_t)sums->better, "worse",
                      (json_int_t)sums->worse, "too_much", (json_int_t)sums->too_much));
    }
    return object;
}

json_t *qc_statistics_to_json(const qc_results *results) {
    if (results->pipelines.count == 0) {
        return NULL;
    }
    qc_statistics statistics = qc_results_statistics(results);
    json_t *totals = json_array();
    for (size_t i = 0; i < statistics.count; i++) {
        json_array_append_new(totals, sums_json(&statistics.items[i]));
    }
    json_t *object = json_pack(
        "{sI sf sI sI so so}", "pipelines", (json_int_t)results->pipelines.count, "seconds",
        statistics.seconds, "compared", (json_int_t)statistics.compared, "too_much",
        (json_int_t)statistics.too_much, "products", products_json(results), "totals", totals);
    qc_statistics_free(&statistics);
    return object;
}

void qc_pipelines_write(FILE *file, const qc_pipeline_list *pipelines) {
    fputc('[', file);
    for (size_t i = 0; i < pipelines->count; i++) {
        json_t *object = qc_pipeline_to_json(&pipelines->items[i]);
        fputs(i ? ",\n    " : "\n    ", file);
        json_dumpf(object, file, QC_JSON_FLAGS);
        json_decref(object);
    }
    fputs("\n  ]", file);
}

bool qc_pipelines_read(qc_json_stream *stream, qc_pipeline_list *pipelines, qc_error *error) {
    if (!qc_json_stream_expect(stream, '[', error)) {
        return false;
    }
    if (qc_json_stream_accept(stream, ']')) {
        return true;
    }
    bool ok;
    do {
        json_t *object = qc_json_stream_value(stream, error);
        ok = object && (qc_pipeline_list_add_json(pipelines, object) ||
                        qc_error_set(error, "a pipeline has no name"));
        json_decref(object);
    } while (ok && qc_json_stream_accept(stream, ','));
    qc_pipeline_list_sort(pipelines);
    return ok && qc_json_stream_expect(stream, ']', error);
}
