#include "reports/render/statistics_text.h"

#include "reports/results/products.h"
#include "reports/results/wording.h"
#include "util/memory.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>

/* Of each statistic. The report has them all. */
#define MAX_WORSE 3
#define MAX_BETTER 1

static void add_products(qc_strings *lines, const qc_results *results) {
    qc_products products = qc_products_find(&results->pipelines, results->header.device);
    size_t listed = 0;
    for (size_t i = 0; i < products.count; i++) {
        listed += products.items[i].listed;
    }
    if (products.count) {
        qc_strings_add(lines, listed ? "Products, the driver's claim, and what they became:"
                                     : "The driver gives no machine code, so what the dot and "
                                       "matrix products became is unknown.");
    }
    for (size_t i = 0; listed && i < products.count; i++) {
        char *text = qc_product_describe(&products.items[i]);
        qc_sentences_add(lines, "  %s, %s: %s", products.items[i].form,
                         qc_claim_name(products.items[i].claim), text);
        free(text);
    }
    qc_products_free(&products);
}

/* "120 -> 90 (-25.00%)" */
static qc_phrase change_text(double before, double after) {
    qc_phrase phrase = {""};
    qc_append(phrase.text, sizeof phrase.text, "%.10g -> %.10g", before, after);
    if (before != 0) {
        qc_append(phrase.text, sizeof phrase.text, " (%+.2f%%)",
                  100 * (after - before) / fabs(before));
    }
    return phrase;
}

static void add_change(qc_strings *lines, const qc_statistic_change *change) {
    qc_sentences_add(lines, "    %s: %s: %s",
                     change->too_much     ? "past --max-growth"
                     : change->growth > 0 ? "worse"
                                          : "better",
                     change->pipeline->name, change_text(change->before, change->after).text);
}

static void add_sums(qc_strings *lines, const qc_statistic_sums *sums) {
    qc_sentences_add(lines, "  %s: %s; %s better, %s worse", sums->name,
                     change_text(sums->before, sums->after).text, qc_number(sums->better).text,
                     qc_number(sums->worse).text);
    for (size_t i = 0; i < sums->worse && i < MAX_WORSE; i++) {
        add_change(lines, &sums->changes[i]);
    }
    for (size_t i = 0; i < sums->better && i < MAX_BETTER; i++) {
        add_change(lines, &sums->changes[sums->worse + sums->better - 1 - i]);
    }
}

static void add_comparison(qc_strings *lines, const qc_statistics *statistics) {
    qc_sentences_add(
        lines, "Of the %s that both runs have:", qc_counted(statistics->compared, "pipeline").text);
    size_t compared = 0;
    size_t changed = 0;
    for (size_t i = 0; i < statistics->count; i++) {
        compared += statistics->items[i].compared > 0;
        if (statistics->items[i].changes) {
            add_sums(lines, &statistics->items[i]);
            changed++;
        }
    }
    if (changed == 0) {
        qc_strings_add(lines, compared ? "  No statistic has changed."
                                       : "  The runs have no statistic in common.");
    }
    qc_sentences_add(lines, "  Time to build: %.2f s -> %.2f s", statistics->seconds_before,
                     statistics->seconds_after);
}

static void add_names(qc_strings *lines, const qc_statistics *statistics) {
    qc_strings names = {0};
    for (size_t i = 0; i < statistics->count; i++) {
        qc_strings_add(&names, statistics->items[i].name);
    }
    char *text = qc_join(&names, " and ", SIZE_MAX);
    qc_sentences_add(lines, "The driver's statistics are: %s.", text);
    free(text);
    qc_strings_free(&names);
}

void qc_print_statistics(FILE *file, const qc_results *results, const char *indent) {
    if (results->pipelines.count == 0) {
        return;
    }
    qc_statistics statistics = qc_results_statistics(results);
    qc_strings lines = {0};
    qc_sentences_add(&lines, "Built %s in %.1f s.%s",
                     qc_counted(results->pipelines.count, "pipeline").text, statistics.seconds,
                     statistics.count ? "" : " The driver gives no statistics.");
    add_products(&lines, results);
    if (statistics.compared) {
        add_comparison(&lines, &statistics);
    }
    if (statistics.idle_limits.count && statistics.count) {
        add_names(&lines, &statistics);
    }
    for (size_t i = 0; i < lines.count; i++) {
        fputs(indent, file);
        qc_text_print(file, lines.items[i]);
        fputc('\n', file);
    }
    qc_strings_free(&lines);
    qc_statistics_free(&statistics);
}
