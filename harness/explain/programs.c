#include "harness/explain/programs.h"

#include "cases/signature.h"
#include "cases/text_case.h"
#include "harness/os/signals.h"
#include "harness/selection/selection.h"
#include "harness/session/shrinker.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct program_fault {
    qc_fault_signature signature;
    uint32_t instructions; /* of its shortest program */
    qc_strings cases;
    qc_strings suspects; /* not reduced, but they have all that it needs */
} program_fault;

typedef struct program_faults {
    program_fault *items;
    size_t count;
} program_faults;

/* The first of which the program has all the parts, or NULL. */
static program_fault *find_possible(const program_faults *faults, const qc_spec *spec) {
    for (size_t i = 0; i < faults->count; i++) {
        if (qc_spec_may_show(spec, &faults->items[i].signature)) {
            return &faults->items[i];
        }
    }
    return NULL;
}

static void add_reduced(program_faults *faults, const qc_spec *reduced, const char *name) {
    const qc_fault_signature signature = qc_spec_signature(reduced);
    qc_program program = qc_spec_program(reduced);
    size_t index = 0;
    while (index < faults->count &&
           !qc_signature_covers(&faults->items[index].signature, &signature) &&
           !qc_signature_covers(&signature, &faults->items[index].signature)) {
        index++;
    }
    if (index == faults->count) {
        faults->items = qc_grow(faults->items, faults->count, sizeof *faults->items);
        faults->items[faults->count++] =
            (program_fault){.signature = signature, .instructions = program.count};
    }
    program_fault *fault = &faults->items[index];
    if (signature.trait_count < fault->signature.trait_count) {
        fault->signature = signature;
    }
    fault->instructions = program.count < fault->instructions ? program.count : fault->instructions;
    qc_strings_add(&fault->cases, name);
    qc_program_free(&program);
}

static void reduce(qc_lab *lab, qc_failure *failure, const qc_spec *spec, program_faults *faults) {
    qc_selection one = {0};
    qc_selection_add(&one, spec);
    const qc_shrink_settings settings = {.pool = lab->pool, .deadline = lab->deadline};
    qc_shrinking reduced;
    qc_text_case read;
    qc_error ignored;
    const bool ran = qc_shrink(lab->session, &settings, one.requests, &reduced, &ignored);
    lab->runs += reduced.runs;
    if (ran && reduced.unsteady) {
        failure->state = QC_FAILURE_UNSTEADY;
    } else if (ran && !reduced.cut_short && qc_status_failed(reduced.record.status) &&
               qc_text_case_read(&read, lab->session->catalogue, reduced.request.name,
                                 reduced.request.program, &ignored)) {
        add_reduced(faults, &read.spec, failure->row->name);
        qc_text_case_free(&read);
    }
    if (failure->state == QC_FAILURE_OPEN && !reduced.cut_short) {
        failure->state = QC_FAILURE_DONE;
    }
    qc_shrinking_free(&reduced);
    qc_selection_free(&one);
}

static void add_suspects(const qc_symptom *symptom, const program_fault *fault, qc_causes *causes) {
    qc_cause cause = {.title = qc_format("%s in programs that were not reduced, and have %s",
                                         qc_symptom_words(symptom), fault->signature.title),
                      .symptom = qc_duplicate(symptom->key),
                      .cases = fault->suspects};
    qc_strings_add(&cause.evidence,
                   "Not checked: these have all that another failure was reduced to, but may fail "
                   "for some other reason. To reduce them too, give `explain` more --seconds.");
    if (cause.cases.count) {
        qc_causes_add(causes, &cause);
    }
    qc_cause_free(&cause);
}

void qc_programs_explain(qc_lab *lab, const qc_failure_list *failures, qc_causes *causes) {
    program_faults faults = {0};
    /* First those that can be none of the faults so far. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < failures->count && qc_lab_has_time(lab); i++) {
            qc_failure *failure = failures->items[i];
            qc_spec spec;
            if (failure->state == QC_FAILURE_OPEN && qc_row_spec(lab, failure->row, &spec) &&
                (round == 1 || !find_possible(&faults, &spec))) {
                reduce(lab, failure, &spec, &faults);
            }
        }
    }
    for (size_t i = 0; i < failures->count && !qc_interruption(); i++) {
        const qc_failure *failure = failures->items[i];
        qc_spec spec;
        program_fault *fault =
            failure->state == QC_FAILURE_OPEN && qc_row_spec(lab, failure->row, &spec)
                ? find_possible(&faults, &spec)
                : NULL;
        if (fault) {
            qc_strings_add(&fault->suspects, failure->row->name);
        }
    }
    const qc_symptom *symptom = qc_lab_symptom(lab, failures->items[0]->symptom);
    for (size_t i = 0; i < faults.count; i++) {
        const program_fault *fault = &faults.items[i];
        qc_cause cause = {.title = qc_format("%s in programs with %s", qc_symptom_words(symptom),
                                             fault->signature.title),
                          .symptom = qc_duplicate(symptom->key),
                          .checked = true,
                          .cases = fault->cases};
        qc_sentences_add(
            &cause.evidence,
            "Checked: each of these programs was reduced for as long as it failed, and "
            "this is what was left. The shortest has %s.",
            qc_counted(fault->instructions, "instruction").text);
        qc_causes_add(causes, &cause);
        qc_cause_free(&cause);
        add_suspects(symptom, fault, causes);
    }
    free(faults.items);
}
