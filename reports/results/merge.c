/* Saved runs into one report: the shards of a device are joined, and devices stand side by side. */
#include "reports/results/pairing.h"
#include "reports/results/report.h"
#include "reports/results/slug.h"
#include "reports/results/verdict.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *source(const qc_results *results) {
    return results->source ? results->source : "a run";
}

static bool refuse(const qc_results *a, const qc_results *b, const char *what, qc_error *error) {
    return qc_error_set(error, "%s and %s don't belong together: they differ in their %s",
                        source(a), source(b), what);
}

static bool differ(const char *a, const char *b) {
    return strcmp(qc_or_empty(a), qc_or_empty(b)) != 0;
}

/* Why two shards of one device cannot be parts of one run, or NULL. */
static const char *find_conflict(const qc_results *first, const qc_results *second) {
    const qc_header *a = &first->header;
    const qc_header *b = &second->header;
    const qc_strings options[] = {qc_header_list(a->backend_options),
                                  qc_header_list(b->backend_options)};
    /* A shard with nothing to run may never have opened its device. */
    bool both_opened = a->device->code_hash && b->device->code_hash;
    const struct {
        bool found;
        const char *what;
    } conflicts[] = {
        {a->compile_only != b->compile_only, "command: one only built pipelines"},
        {a->suite_version != b->suite_version, "suite version"},
        {!qc_name_set_equal(&a->selection, &b->selection), "selection of cases"},
        {!qc_name_set_equal(&a->must_pass, &b->must_pass), "must-pass list"},
        {differ(a->fault, b->fault), "planted fault"},
        {differ(a->backend_version, b->backend_version), "backend version"},
        {!qc_strings_equal(&options[0], &options[1]), "backend options"},
        {both_opened && differ(a->device->code_hash, b->device->code_hash), "SPIR-V"},
        {first->merged.count != second->merged.count, "number of shards"},
        {!first->against != !second->against, "use of --against"},
    };
    for (size_t i = 0; i < QC_COUNT(conflicts); i++) {
        if (conflicts[i].found) {
            return conflicts[i].what;
        }
    }
    return NULL;
}

static bool add_shard(qc_merged_shards *merged, uint32_t index) {
    size_t at = merged->present_count;
    while (at && merged->present[at - 1] > index) {
        at--;
    }
    if (at && merged->present[at - 1] == index) {
        return false;
    }
    merged->present = qc_grow(merged->present, merged->present_count, sizeof index);
    memmove(&merged->present[at + 1], &merged->present[at],
            (merged->present_count++ - at) * sizeof index);
    merged->present[at] = index;
    return true;
}

/* From here on it stands for the whole run, of which it may have only a part. */
static void start_merging(qc_results *results) {
    qc_header *header = &results->header;
    if (header->shard_count) {
        results->merged.count = header->shard_count;
        add_shard(&results->merged, header->shard_index);
        header->shard_index = header->shard_count = 0;
        if (results->against) {
            results->against->partial = false;
        }
    }
}

static void merge_counts(qc_named_numbers *own, const qc_named_numbers *other, bool add) {
    for (uint32_t i = 0; i < other->names.count; i++) {
        int64_t *count = qc_named_number(own, other->names.texts[i]);
        *count = add ? *count + other->values[i]
                     : (*count > other->values[i] ? *count : other->values[i]);
    }
}

static void merge_comparisons(qc_earlier_run *own, const qc_earlier_run *other) {
    /* Each shard may have been compared with its own earlier shard, or with a whole run. */
    merge_counts(&own->widened_ran, &other->widened_ran, own->is_shard && other->is_shard);
    merge_counts(&own->widened_declined, &other->widened_declined,
                 own->is_shard && other->is_shard);
    if (own->is_shard && other->is_shard) {
        own->ran += other->ran;
        own->unselected += other->unselected;
    } else {
        own->ran = own->ran > other->ran ? own->ran : other->ran;
        own->unselected = own->unselected > other->unselected ? own->unselected : other->unselected;
        own->is_shard = false;
    }
    own->knows_unselected = own->knows_unselected && other->knows_unselected;
    qc_strings_unite(&own->vanished_names, &other->vanished_names);
    qc_strings_sort(&own->vanished_names);
    qc_strings_unite(&own->lost_devices, &other->lost_devices);
    qc_strings_unite(&own->notes, &other->notes);
    qc_strings_unite(&own->narrowed, &other->narrowed);
    qc_strings_unite(&own->max_growth, &other->max_growth);
}

static uint32_t repeats(const qc_header *header) {
    return header->repeat ? header->repeat : 1;
}

static bool same_options(const qc_header *a, const qc_header *b) {
    return a->validate == b->validate && repeats(a) == repeats(b) && a->timeout == b->timeout;
}

/* Leaves in `merged` only the options that `other` has too, and lists the rest. */
static void keep_common_options(qc_header *merged, const qc_header *other, qc_strings *partial) {
    qc_strings found = {0};
    if (merged->validate != other->validate) {
        qc_strings_add(&found, "--validate");
        merged->validate = false;
    }
    if (repeats(merged) != repeats(other)) {
        bool fewer = repeats(other) < repeats(merged);
        qc_sentences_add(&found, "--repeat %" PRIu32, fewer ? merged->repeat : other->repeat);
        merged->repeat = fewer ? other->repeat : merged->repeat;
    }
    if (merged->timeout != other->timeout) {
        qc_sentences_add(&found, "--timeout %g",
                         merged->timeout > other->timeout ? merged->timeout : other->timeout);
        merged->timeout = 0;
    }
    qc_strings_unite(partial, &found);
    qc_strings_free(&found);
}

/* A new identity, with what is known of both. */
static qc_identity merge_devices(const qc_identity *own, const qc_identity *other) {
    qc_identity device = qc_identity_copy(own->code_hash ? own : other);
    if (!device.driver_hash) {
        device.driver_hash = qc_duplicate(own->driver_hash ? own->driver_hash : other->driver_hash);
    }
    if (own->code_hash && other->code_hash) {
        qc_strings_free(&device.features);
        for (size_t i = 0; i < own->features.count; i++) {
            if (qc_strings_has(&other->features, own->features.items[i])) {
                qc_strings_add(&device.features, own->features.items[i]);
            }
        }
        qc_strings_unite(&device.replaced_modules, &other->replaced_modules);
    }
    return device;
}

static void merge_headers(qc_results *into, const qc_results *from) {
    const qc_header *other = &from->header;
    qc_header merged = into->header;
    qc_strings_unite(&into->merged.partial_options, &from->merged.partial_options);
    keep_common_options(&merged, other, &into->merged.partial_options);
    if (!same_options(&merged, &into->header) && same_options(&merged, other)) {
        merged.command = other->command;
    }
    merged.min_ran = merged.min_ran > other->min_ran ? merged.min_ran : other->min_ran;
    qc_identity device = merge_devices(merged.device, other->device);
    merged.device = &device;
    qc_header_replace(&into->header, &merged);
    qc_identity_free(&device);
}

static bool merge_shard(qc_results *into, const qc_results *from, qc_error *error) {
    if (!into->merged.count && !from->merged.count &&
        into->header.compile_only == from->header.compile_only) {
        return qc_error_set(error,
                            "%s and %s are both whole runs of one device and driver: use diff to "
                            "compare them, or run with --label to show both",
                            source(into), source(from));
    }
    const char *conflict = find_conflict(into, from);
    if (conflict) {
        return refuse(into, from, conflict, error);
    }
    for (size_t i = 0; i < from->merged.present_count; i++) {
        if (!add_shard(&into->merged, from->merged.present[i])) {
            return qc_error_set(error,
                                "%s: shard %" PRIu32 "/%" PRIu32 " of this device is given twice",
                                source(from), from->merged.present[i], from->merged.count);
        }
    }
    merge_headers(into, from);
    if (into->against) {
        merge_comparisons(into->against, from->against);
    }
    if (from->lists) {
        into->lists = into->lists ? into->lists : qc_allocate(1, sizeof *into->lists);
        qc_applied_lists_merge(into->lists, into->table.count > 0, from->lists,
                               from->table.count > 0);
    }
    qc_strings_unite(&into->problems, &from->problems);
    qc_strings_unite(&into->run_notes, &from->run_notes);
    qc_causes_add_all(&into->causes, &from->causes);
    qc_strings_unite(&into->unknown_members, &from->unknown_members);
    qc_strings_unite(&into->read_from, &from->read_from);
    into->driver_changed |= from->driver_changed;
    into->wall_seconds += from->wall_seconds;
    qc_pipeline_list_add_all(&into->pipelines, &from->pipelines, NULL);
    qc_pipeline_list_sort(&into->pipelines);
    return qc_table_add_all(&into->table, &from->table, error);
}

/* Takes over the results, whatever the outcome. */
static bool place(qc_report *report, qc_results *results, qc_error *error) {
    start_merging(results);
    bool ok = !report->count || report->devices[0]->header.seed == results->header.seed ||
              refuse(report->devices[0], results, "seed", error);
    for (size_t i = 0; ok && i < report->count; i++) {
        qc_results *into = report->devices[i];
        if (qc_same_device(&into->header, &results->header) && into->twin == results->twin &&
            qc_same_driver_build(&into->header, &results->header)) {
            ok = merge_shard(into, results, error);
            qc_results_free(results);
            return ok;
        }
    }
    report->devices[report->count++] = results;
    return ok;
}

/* Otherwise two devices that look the same would each lack shards, with no reason given. */
static void explain_split_shards(const qc_report *report, qc_results *results) {
    static const char note[] =
        "Other shards of this device ran on another build of its driver: the version is the same, "
        "but the driver's files differ. Shards of two builds are not merged.";
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *other = report->devices[i];
        if (qc_results_lack_shards(results) && other->merged.count &&
            qc_same_device(&results->header, &other->header) &&
            !qc_same_driver_build(&results->header, &other->header)) {
            qc_strings_add(&results->notes, note);
            qc_strings_add(&results->caveats, note);
            return;
        }
    }
}

/* Where a device stands once the devices are in the order of their labels. */
static size_t place_by_label(const qc_report *report, size_t index) {
    const char *own = qc_or_empty(report->devices[index]->header.label);
    size_t place = 0;
    for (size_t i = 0; i < report->count; i++) {
        int order = strcmp(qc_or_empty(report->devices[i]->header.label), own);
        place += order < 0 || (order == 0 && i < index);
    }
    return place;
}

/* Two builds of one driver are numbered by label, so that the order of the folders is no matter. */
static void give_slugs(qc_report *report) {
    const qc_identity **devices = qc_allocate(report->count, sizeof(void *));
    qc_slug *slugs = qc_allocate(report->count, sizeof *slugs);
    for (size_t i = 0; i < report->count; i++) {
        devices[place_by_label(report, i)] = report->devices[i]->header.device;
    }
    qc_slugs_make(devices, report->count, slugs);
    for (size_t i = 0; i < report->count; i++) {
        qc_header header = report->devices[i]->header;
        header.slug = slugs[place_by_label(report, i)].text;
        qc_header_replace(&report->devices[i]->header, &header);
    }
    free(slugs);
    free(devices);
}

static bool has_partner_named(const qc_report *report, const char *slug) {
    for (size_t i = 0; i < report->count; i++) {
        const qc_earlier_run *earlier = report->devices[i]->against;
        if (earlier && !differ(earlier->slug, slug)) {
            return true;
        }
    }
    return false;
}

/* Where each job ran one driver against a run of several, each lacked those of the others. */
static void drop_found_devices(const qc_report *report, qc_earlier_run *earlier) {
    qc_strings lost = {0};
    for (size_t i = 0; i < earlier->lost_devices.count; i++) {
        if (!has_partner_named(report, earlier->lost_devices.items[i])) {
            qc_strings_add(&lost, earlier->lost_devices.items[i]);
        }
    }
    qc_strings_free(&earlier->lost_devices);
    earlier->lost_devices = lost;
}

bool qc_report_merge(qc_report *report, qc_error *error) {
    size_t given = report->count;
    bool ok = true;
    report->count = 0;
    for (size_t i = 0; i < given; i++) {
        if (ok) {
            ok = place(report, report->devices[i], error);
        } else {
            qc_results_free(report->devices[i]);
        }
    }
    for (size_t i = 0; ok && i < report->count; i++) {
        qc_results *results = report->devices[i];
        ok = qc_table_sort(&results->table, error) ||
             qc_error_set(error, "the shards of %s overlap: %s", source(results), error->text);
        if (results->against) {
            drop_found_devices(report, results->against);
        }
        qc_results_judge(results);
        explain_split_shards(report, results);
    }
    give_slugs(report);
    return ok;
}
