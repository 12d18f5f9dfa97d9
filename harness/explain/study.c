#include "harness/explain/study.h"

#include "harness/selection/selection.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* The runner gives up on a device that dies on many more in a row. */
#define BATCH_SIZE 7

void qc_sample_list_add(qc_sample_list *samples, qc_sample *sample) {
    samples->items = qc_grow((void *)samples->items, samples->count, sizeof(qc_sample *));
    samples->items[samples->count++] = sample;
}

void qc_sample_list_free(qc_sample_list *samples) {
    free((void *)samples->items);
    *samples = (qc_sample_list){0};
}

qc_wrong_traits *qc_sample_list_traits(const qc_sample_list *samples) {
    qc_wrong_traits *traits = qc_allocate(samples->count, sizeof *traits);
    for (size_t i = 0; i < samples->count; i++) {
        traits[i] = samples->items[i]->wrong;
    }
    return traits;
}

qc_study *qc_study_new(qc_lab *lab, const qc_spec *example) {
    qc_study *study = qc_allocate(1, sizeof *study);
    study->lab = lab;
    study->repeat = lab->repeat;
    study->random.state = qc_hash_text(lab->session->options->seed, example->op->name);
    qc_quantities_make(&study->quantities, example);
    return study;
}

void qc_study_free(qc_study *study) {
    for (size_t i = 0; i < study->samples.count; i++) {
        free(study->samples.items[i]);
    }
    for (size_t i = 0; i < study->hypothesis_count; i++) {
        qc_sample_list_free(&study->hypotheses[i].anchors);
        qc_strings_free(&study->hypotheses[i].cases);
    }
    qc_sample_list_free(&study->samples);
    qc_dictionary_free(&study->proposed);
    qc_dictionary_free(&study->pipelines);
    free(study);
}

double qc_spec_work(const qc_spec *spec) {
    const qc_cost cost = qc_spec_cost(spec);
    return cost.multiply_adds + 8 * cost.bytes;
}

qc_sample qc_study_measure(const qc_study *study, const qc_spec *spec, uint64_t seed) {
    qc_sample sample = {.spec = *spec,
                        .seed = seed,
                        .work = qc_spec_work(spec),
                        .is_degenerate = qc_spec_is_degenerate(spec)};
    qc_quantities_measure(&study->quantities, spec, QC_NAMED_STAGE,
                          sample.work <= QC_MOST_DRAWN_WORK ? &seed : NULL, sample.values);
    return sample;
}

qc_spec qc_study_pinned(const qc_study *study, const qc_sample *sample) {
    qc_spec spec = sample->spec;
    for (size_t i = 0; i < study->quantities.count; i++) {
        const qc_quantity *quantity = &study->quantities.items[i];
        const int64_t value = sample->values[i];
        qc_spec pinned = spec;
        if (quantity->kind == QC_QUANTITY_NUMBER && quantity->set && value != QC_ABSENT &&
            value != QC_UNKNOWN &&
            quantity->set(&study->quantities, &pinned, quantity->which, value) &&
            qc_spec_is_runnable(&pinned)) {
            spec = pinned;
        }
    }
    return spec;
}

bool qc_study_propose(qc_study *study, const qc_spec *spec) {
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    const uint32_t known = study->proposed.count;
    return qc_dictionary_add(&study->proposed, name) > known;
}

static qc_error pipeline_name(const qc_spec *spec) {
    qc_error name;
    qc_error_set(&name, "%" PRIx64, qc_spec_pipeline_key(spec));
    return name;
}

bool qc_study_needs_pipeline(const qc_study *study, const qc_spec *spec) {
    return !qc_dictionary_find(&study->pipelines, pipeline_name(spec).text);
}

qc_sample *qc_study_keep(qc_study *study, const qc_sample *sample) {
    qc_sample *kept = qc_clone(sample, sizeof *sample);
    qc_study_propose(study, &sample->spec);
    qc_sample_list_add(&study->samples, kept);
    return kept;
}

static void take_record(qc_study *study, qc_sample *sample, const qc_record *record) {
    sample->ran = qc_status_ran(record->status);
    sample->symptom = qc_lab_number_of(study->lab, record);
    sample->wrong = qc_wrong_traits_of(record->mismatch);
    sample->is_degenerate |= record->proof.weak;
    if (!sample->ran) {
        return;
    }
    qc_study_keep(study, sample);
    if (qc_study_needs_pipeline(study, &sample->spec)) {
        qc_dictionary_add(&study->pipelines, pipeline_name(&sample->spec).text);
        study->timed_pipelines++;
        study->pipeline_seconds += record->seconds;
    }
}

static void run_batch(qc_study *study, qc_sample *samples, size_t count) {
    qc_selection cases = {0};
    size_t places[BATCH_SIZE];
    qc_record records[BATCH_SIZE];
    for (size_t i = 0; i < count; i++) {
        char name[QC_NAME_CAPACITY];
        qc_spec_print(&samples[i].spec, name);
        qc_selection_add(&cases, &samples[i].spec);
        places[i] = qc_selection_find(&cases, name);
    }
    qc_lab_run(study->lab, cases.requests, cases.count, samples->seed, records);
    for (size_t i = 0; i < count; i++) {
        take_record(study, &samples[i], &records[places[i]]);
    }
    for (size_t i = 0; i < cases.count; i++) {
        qc_record_free(&records[i]);
    }
    qc_selection_free(&cases);
}

void qc_study_run(qc_study *study, qc_sample *samples, size_t count) {
    for (size_t first = 0; first < count; first += BATCH_SIZE) {
        run_batch(study, samples + first, count - first < BATCH_SIZE ? count - first : BATCH_SIZE);
    }
}

qc_sample *qc_study_try(qc_study *study, const qc_spec *spec, uint64_t seed) {
    if (!qc_lab_has_time(study->lab)) {
        return NULL;
    }
    qc_sample sample = qc_study_measure(study, spec, seed);
    qc_study_run(study, &sample, 1);
    return sample.ran ? study->samples.items[study->samples.count - 1] : NULL;
}

static bool is_like(const qc_hypothesis *hypothesis, uint32_t symptom, uint32_t patterns) {
    const qc_severity severity = qc_severity_of(patterns);
    return symptom == hypothesis->symptom && severity >= hypothesis->mildest &&
           severity <= hypothesis->severest;
}

bool qc_hypothesis_fits(const qc_hypothesis *hypothesis, uint32_t symptom, uint32_t patterns) {
    return !hypothesis->set_aside && is_like(hypothesis, symptom, patterns);
}

bool qc_hypothesis_shows_in(const qc_hypothesis *hypothesis, const qc_sample *sample) {
    return is_like(hypothesis, sample->symptom, sample->wrong.patterns);
}

bool qc_hypothesis_spares(const qc_hypothesis *hypothesis, const qc_sample *sample) {
    return sample->symptom == 0 || (sample->symptom == hypothesis->symptom &&
                                    qc_severity_of(sample->wrong.patterns) < hypothesis->mildest);
}

bool qc_hypothesis_covers(const qc_hypothesis *hypothesis, const qc_sample *failure) {
    return qc_hypothesis_fits(hypothesis, failure->symptom, failure->wrong.patterns) &&
           qc_trigger_holds(&hypothesis->trigger, failure->values);
}

bool qc_study_explains(const qc_study *study, const qc_hypothesis *own, const qc_sample *failure) {
    for (size_t i = 0; i < study->hypothesis_count; i++) {
        const qc_hypothesis *other = &study->hypotheses[i];
        if (other != own && qc_hypothesis_covers(other, failure)) {
            return true;
        }
    }
    return false;
}

/* As a crash does where the result would have been wrong. */
static bool prevails_over(const qc_hypothesis *own, const qc_hypothesis *other) {
    return own && (own->symptom != other->symptom || own->mildest > other->severest) &&
           qc_trigger_holds(&other->trigger, own->anchors.items[0]->values);
}

bool qc_study_expects_failure(const qc_study *study, const qc_hypothesis *own,
                              const int64_t *values) {
    for (size_t i = 0; i < study->hypothesis_count; i++) {
        const qc_hypothesis *other = &study->hypotheses[i];
        /* To avoid a rule with no conditions would leave no case at all. */
        if (other != own && !other->set_aside && other->trigger.count > 0 &&
            !prevails_over(own, other) && qc_trigger_holds(&other->trigger, values)) {
            return true;
        }
    }
    return false;
}

qc_sample_list qc_study_failures_of(const qc_study *study, const qc_hypothesis *hypothesis) {
    qc_sample_list failures = {0};
    for (size_t i = 0; i < study->samples.count; i++) {
        qc_sample *sample = study->samples.items[i];
        if (qc_hypothesis_covers(hypothesis, sample) &&
            !qc_study_explains(study, hypothesis, sample)) {
            qc_sample_list_add(&failures, sample);
        }
    }
    const bool has_none = failures.count == 0;
    for (size_t i = 0; has_none && i < hypothesis->anchors.count; i++) {
        qc_sample_list_add(&failures, hypothesis->anchors.items[i]);
    }
    return failures;
}

size_t qc_study_passes_of(const qc_study *study, const qc_hypothesis *hypothesis) {
    size_t count = 0;
    for (size_t i = 0; i < study->samples.count; i++) {
        const qc_sample *sample = study->samples.items[i];
        count += qc_hypothesis_trusts(hypothesis, sample) &&
                 qc_trigger_holds(&hypothesis->trigger, sample->values);
    }
    return count;
}

bool qc_study_finds_sharp(const qc_study *study, const qc_hypothesis *hypothesis) {
    size_t failed = 0;
    for (size_t i = 0; i < study->samples.count; i++) {
        const qc_sample *sample = study->samples.items[i];
        failed += qc_hypothesis_shows_in(hypothesis, sample) &&
                  qc_trigger_holds(&hypothesis->trigger, sample->values);
    }
    return failed >= 8 && 20 * failed >= 17 * (failed + qc_study_passes_of(study, hypothesis));
}
