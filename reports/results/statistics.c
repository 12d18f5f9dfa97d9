#include "reports/results/statistics.h"

#include "util/memory.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Vulkan does not say which way is better. Drivers count costs, but for occupancy and dual issue.
 */
static bool is_higher_better(const char *name) {
    static const char *const words[] = {"per SIMD",  "waves", "warps",         "thread",
                                        "occupancy", "VOPD",  "early preamble"};
    bool found = false;
    for (size_t i = 0; i < QC_COUNT(words); i++) {
        found = found || qc_text_contains(name, words[i]);
    }
    return found;
}

static qc_statistic_sums *sums_of(qc_statistics *statistics, const char *name) {
    for (size_t i = 0; i < statistics->count; i++) {
        if (strcmp(statistics->items[i].name, name) == 0) {
            return &statistics->items[i];
        }
    }
    statistics->items = qc_grow(statistics->items, statistics->count, sizeof *statistics->items);
    statistics->items[statistics->count] =
        (qc_statistic_sums){.name = name, .higher_is_better = is_higher_better(name)};
    return &statistics->items[statistics->count++];
}

static bool names_statistic(const char *limit, const char *name) {
    return strncasecmp(limit, name, strlen(name)) == 0 &&
           strrchr(limit, '=') == limit + strlen(name);
}

/* As a percentage; infinite where there is none. */
static double limit_for(const qc_strings *limits, const char *name) {
    double named = INFINITY;
    double general = INFINITY;
    for (size_t i = 0; limits && i < limits->count; i++) {
        const char *limit = limits->items[i];
        if (names_statistic(limit, name)) {
            named = fmin(named, strtod(strrchr(limit, '=') + 1, NULL));
        } else if (!strchr(limit, '=')) {
            general = fmin(general, strtod(limit, NULL));
        }
    }
    return isfinite(named) ? named : general;
}

/* Gives whether it is too much. */
static bool add_change(qc_statistic_sums *sums, qc_statistic_change change, double limit) {
    sums->compared++;
    sums->before += change.before;
    sums->after += change.after;
    const double worse_by = (change.after - change.before) * (sums->higher_is_better ? -1 : 1);
    if (worse_by == 0) {
        return false;
    }
    change.growth = change.before != 0 ? worse_by / fabs(change.before) : worse_by * INFINITY;
    change.too_much = isfinite(limit) && 100 * worse_by > limit * fabs(change.before);
    const size_t count = sums->better + sums->worse;
    sums->changes = qc_grow(sums->changes, count, sizeof change);
    sums->changes[count] = change;
    sums->better += worse_by < 0;
    sums->worse += worse_by > 0;
    sums->too_much += change.too_much;
    return change.too_much;
}

static void add_pipeline(qc_statistics *statistics, const qc_pipeline_record *pipeline,
                         const qc_strings *limits) {
    statistics->seconds += pipeline->now.seconds;
    if (pipeline->compared) {
        statistics->compared++;
        statistics->seconds_before += pipeline->before.seconds;
        statistics->seconds_after += pipeline->now.seconds;
    }
    bool too_much = false;
    for (size_t i = 0; i < pipeline->now.statistic_count; i++) {
        const qc_figure *now = &pipeline->now.statistics[i];
        const qc_figure *before = qc_compiled_statistic(&pipeline->before, now->name);
        qc_statistic_sums *sums = sums_of(statistics, now->name);
        sums->total += now->value;
        if (before) {
            const qc_statistic_change change = {
                .pipeline = pipeline, .before = before->value, .after = now->value};
            too_much |= add_change(sums, change, limit_for(limits, now->name));
        }
    }
    statistics->too_much += too_much;
}

static int compare_changes(const void *left, const void *right) {
    const qc_statistic_change *a = left;
    const qc_statistic_change *b = right;
    if (a->growth != b->growth) {
        return a->growth > b->growth ? -1 : 1;
    }
    return strcmp(a->pipeline->name, b->pipeline->name);
}

static bool is_idle(const qc_statistics *statistics, const char *limit) {
    for (size_t i = 0; i < statistics->count; i++) {
        const qc_statistic_sums *sums = &statistics->items[i];
        if (sums->compared && (!strchr(limit, '=') || names_statistic(limit, sums->name))) {
            return false;
        }
    }
    return true;
}

qc_statistics qc_statistics_find(const qc_pipeline_list *pipelines, const qc_strings *limits) {
    qc_statistics statistics = {0};
    for (size_t i = 0; i < pipelines->count; i++) {
        add_pipeline(&statistics, &pipelines->items[i], limits);
    }
    for (size_t i = 0; i < statistics.count; i++) {
        const qc_statistic_sums *sums = &statistics.items[i];
        if (sums->changes) {
            qsort(sums->changes, sums->better + sums->worse, sizeof *sums->changes,
                  compare_changes);
        }
    }
    for (size_t i = 0; limits && i < limits->count; i++) {
        if (is_idle(&statistics, limits->items[i])) {
            qc_strings_add(&statistics.idle_limits, limits->items[i]);
        }
    }
    return statistics;
}

void qc_statistics_free(qc_statistics *statistics) {
    for (size_t i = 0; i < statistics->count; i++) {
        free(statistics->items[i].changes);
    }
    free(statistics->items);
    qc_strings_free(&statistics->idle_limits);
}
