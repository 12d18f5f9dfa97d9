#include "reports/results/limit_changes.h"

#include "reports/results/wording.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAMED 8

static bool is_of_kernel(const char *name, const char *kernel) {
    const size_t length = strlen(kernel);
    return strncmp(name, kernel, length) == 0 && name[length] == '.';
}

typedef struct kernel_tally {
    size_t ran, declined, ran_before;
} kernel_tally;

static kernel_tally count_kernel(const qc_table *table, const char *kernel) {
    kernel_tally sums = {0};
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (is_of_kernel(row->name, kernel)) {
            sums.ran += qc_status_ran(row->raw);
            sums.declined += row->raw == QC_STATUS_SKIP && row->skip_kind == QC_SKIP_KIND_DECLINED;
            sums.ran_before += qc_status_ran(row->before);
        }
    }
    return sums;
}

/* Whether the limit refuses a problem that the earlier one, which may be NULL, took. */
static bool is_stricter(const char *name, int64_t value, const int64_t *earlier) {
    if (!earlier) {
        return true;
    }
    if (strstr(name, "_multiple")) {
        return value < 1 || *earlier % value != 0;
    }
    return strncmp(name, "most_", 5) == 0 ? value < *earlier : value != *earlier;
}

static void find_stricter(const qc_named_numbers *now, const qc_named_numbers *before,
                          qc_strings *found) {
    for (uint32_t i = 0; i < now->names.count; i++) {
        const char *name = now->names.texts[i];
        const int64_t value = now->values[i];
        if (!is_stricter(name, value, qc_named_number_find(before, name))) {
            continue;
        }
        qc_sentences_add(found, "it states %s=%" PRId64, name, value);
    }
}

static int64_t sum_of(const qc_named_numbers *numbers) {
    int64_t sum = 0;
    for (uint32_t i = 0; i < numbers->names.count; i++) {
        sum += numbers->values[i];
    }
    return sum;
}

static void find_more_changed(const qc_limits_entry *now, const qc_limits_entry *before,
                              qc_strings *found) {
    if (now->declined > before->declined) {
        qc_sentences_add(found, "it takes nothing in place of %s",
                         qc_counted(now->declined - before->declined, "more drawn case").text);
        return;
    }
    /* A change for one limit may happen to meet another. So when a limit is lifted, a few more
     * cases may need a change of some other trait, if that had a limit already. */
    const bool is_lifted = now->redrawn + now->declined <= before->redrawn + before->declined &&
                           sum_of(&now->changed) < sum_of(&before->changed);
    const int64_t few = is_lifted ? (int64_t)now->drawn / 20 : 0;
    for (uint32_t i = 0; i < now->changed.names.count; i++) {
        const char *trait = now->changed.names.texts[i];
        const int64_t *earlier = qc_named_number_find(&before->changed, trait);
        const int64_t more = now->changed.values[i] - (earlier ? *earlier : 0);
        if (more > (earlier ? few : 0)) {
            qc_sentences_add(found, "it refuses the %s of %s", trait,
                             qc_counted((size_t)more, "more drawn case").text);
        }
    }
}

/* A layout, a scheme or a flag that is withdrawn is no stated limit, and shows only here. */
static void find_lost_values(const qc_limits_entry *now, const qc_limits_entry *before,
                             qc_strings *found) {
    for (size_t i = 0; i < before->kept.count; i++) {
        if (!qc_strings_has(&now->kept, before->kept.items[i])) {
            qc_sentences_add(found, "no case has %s", before->kept.items[i]);
        }
    }
}

static bool have_same_draws(const qc_limits_entry *a, const qc_limits_entry *b) {
    return a->drawn_hash && b->drawn_hash && strcmp(a->drawn_hash, b->drawn_hash) == 0 &&
           a->as_drawn && b->as_drawn && strlen(a->as_drawn) == strlen(b->as_drawn);
}

static void find_refused(const qc_limits_entry *now, const qc_limits_entry *before,
                         qc_strings *found) {
    size_t refused = 0;
    for (size_t i = 0; before->as_drawn[i]; i++) {
        refused += before->as_drawn[i] == '1' && now->as_drawn[i] != '1';
    }
    if (refused) {
        qc_sentences_add(found, "it refuses %s that it took",
                         qc_counted(refused, "drawn case").text);
    }
}

/* A new list: how `a` takes less than `b`, by the first test that shows it. All but the stated
 * limits are of one version of the suites. */
static qc_strings find_narrower(const qc_results *a, const qc_results *b, const char *kernel) {
    const qc_limits_entry *own = qc_backend_limits_find(a->limits, kernel);
    const qc_limits_entry *other = qc_backend_limits_find(b->limits, kernel);
    const bool same_draws = have_same_draws(own, other);
    qc_strings found = {0};
    /* What is stated in `a` may be what `takes` refuses in `b`, and the same draws tell. */
    if (!b->limits->asked || !same_draws) {
        find_stricter(&own->stated, &other->stated, &found);
    }
    if (found.count || a->header.suite_version != b->header.suite_version) {
        return found;
    }
    if (a->limits->asked || b->limits->asked) {
        find_more_changed(own, other, &found);
    }
    if (!found.count) {
        find_lost_values(own, other, &found);
    }
    if (!found.count && same_draws) {
        find_refused(own, other, &found);
    }
    return found;
}

static void compare_kernel(const qc_results *results, const qc_results *old, const char *kernel,
                           qc_earlier_run *earlier) {
    const kernel_tally before = count_kernel(&old->table, kernel);
    qc_strings narrower = find_narrower(results, old, kernel);
    qc_strings wider = find_narrower(old, results, kernel);
    if (before.ran && narrower.count) {
        char *how = qc_join(&narrower, ", and ", MAX_NAMED);
        qc_sentences_add(&earlier->narrowed, "%s takes less than in the earlier run: %s.", kernel,
                         how);
        free(how);
    } else if (before.ran && wider.count) {
        *qc_named_number(&earlier->widened_ran, kernel) = (int64_t)before.ran;
        *qc_named_number(&earlier->widened_declined, kernel) = (int64_t)before.declined;
    }
    qc_strings_free(&narrower);
    qc_strings_free(&wider);
}

void qc_limit_changes_find(const qc_results *results, const qc_results *old,
                           qc_earlier_run *earlier) {
    if (!results->limits || !old->limits) {
        return;
    }
    const qc_dictionary *now = &results->limits->kernels;
    const qc_dictionary *before = &old->limits->kernels;
    for (uint32_t i = 0; i < now->count; i++) {
        compare_kernel(results, old, now->texts[i], earlier);
    }
    for (uint32_t i = 0; i < before->count; i++) {
        if (!qc_dictionary_find(now, before->texts[i])) {
            compare_kernel(results, old, before->texts[i], earlier);
        }
    }
}

bool qc_is_of_widened_kernel(const qc_earlier_run *earlier, const char *name) {
    const qc_dictionary *kernels = &earlier->widened_ran.names;
    for (uint32_t i = 0; i < kernels->count; i++) {
        if (is_of_kernel(name, kernels->texts[i])) {
            return true;
        }
    }
    return false;
}

size_t qc_replaced_cases(const qc_results *results) {
    const qc_named_numbers *widened = &results->against->widened_ran;
    size_t replaced = 0;
    for (uint32_t i = 0; i < widened->names.count; i++) {
        const char *kernel = widened->names.texts[i];
        const kernel_tally now = count_kernel(&results->table, kernel);
        const size_t ran = (size_t)widened->values[i];
        const int64_t *declined = qc_named_number_find(&results->against->widened_declined, kernel);
        /* Not where the limit has only moved into `prepare`, or the selection has shrunk. */
        if (declined && (int64_t)now.declined <= *declined && now.ran >= ran - ran / 10 &&
            ran > now.ran_before) {
            replaced += ran - now.ran_before;
        }
    }
    return replaced;
}
