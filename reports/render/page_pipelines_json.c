#include "reports/render/page_pipelines_json.h"

#include "reports/results/pipelines_json.h"

/* Of all devices together: about 3 MB. */
#define MAX_PIPELINES 12000

static json_t *values_json(const qc_compiled *compiled, const qc_statistics *statistics) {
    json_t *values = json_array();
    for (size_t i = 0; i < statistics->count; i++) {
        const qc_figure *figure = qc_compiled_statistic(compiled, statistics->items[i].name);
        json_array_append_new(values, figure ? qc_figure_json(figure->value) : json_null());
    }
    return values;
}

static json_t *pipeline_json(const qc_pipeline_record *pipeline, const qc_statistics *statistics) {
    json_t *object = qc_pipeline_to_json(pipeline);
    json_object_set_new(object, "statistics", values_json(&pipeline->now, statistics));
    if (pipeline->compared) {
        json_object_set_new(object, "before", values_json(&pipeline->before, statistics));
    }
    return object;
}

static bool has_changed(const qc_pipeline_record *pipeline) {
    for (size_t i = 0; i < pipeline->before.statistic_count; i++) {
        const qc_figure *before = &pipeline->before.statistics[i];
        const qc_figure *now = qc_compiled_statistic(&pipeline->now, before->name);
        if (now && now->value != before->value) {
            return true;
        }
    }
    return false;
}

static json_t *device_json(const qc_results *results, size_t most) {
    enum { CHANGED, WITH_PRODUCT, OTHER };
    qc_statistics statistics = qc_results_statistics(results);
    json_t *list = json_array();
    for (int wanted = CHANGED; wanted <= OTHER; wanted++) {
        for (size_t i = 0; i < results->pipelines.count && json_array_size(list) < most; i++) {
            const qc_pipeline_record *pipeline = &results->pipelines.items[i];
            const int rank = has_changed(pipeline)      ? CHANGED
                             : pipeline->products.count ? WITH_PRODUCT
                                                        : OTHER;
            if (rank == wanted) {
                json_array_append_new(list, pipeline_json(pipeline, &statistics));
            }
        }
    }
    qc_statistics_free(&statistics);
    return list;
}

json_t *qc_page_pipelines_json(const qc_report *report) {
    json_t *devices = json_array();
    for (size_t i = 0; i < report->count; i++) {
        json_array_append_new(devices,
                              device_json(report->devices[i], MAX_PIPELINES / report->count));
    }
    return devices;
}
