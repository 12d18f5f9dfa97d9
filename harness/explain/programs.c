#include "harness/explain/programs.h"

#include "cases/signature.h"
#include "cases/text_case.h"
#include "harness/selection/selection.h"
#include "harness/session/shrinker.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct program_fault {
    qc_fault_signature signature;
    uint32_t instructions; /* of its shortest program */
    qc_strings cases;
} program_fault;

typedef struct program_faults {
    program_fault *items;
    size_t count;
} program_faults;

static bool may_be_known(const program_faults *faults, const qc_spec *spec) {
    for (size_t i = 0; i < faults->count; i++) {
        if (qc_spec_may_show(spec, &faults->items[i].signature)) {
            return true;
        }
    }
    return false;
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
        faults->items[faults->count++] = (program_fault){signature, program.count, {0}};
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
    if (failure->state == QC_FAILURE_OPEN) {
        failure->state = QC_FAILURE_DONE;
    }
    qc_shrinking_free(&reduced);
    qc_selection_free(&one);
}

void qc_programs_explain(qc_lab *lab, const qc_failure_list *failures, qc_causes *causes) {
    program_faults faults = {0};
    /* First those that can be none of the faults so far. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < failures->count && qc_lab_has_time(lab); i++) {
            qc_failure *failure = failures->items[i];
            qc_spec spec;
            if (failure->state == QC_FAILURE_OPEN && qc_row_spec(lab, failure->row, &spec) &&
                (round == 1 || !may_be_known(&faults, &spec))) {
                reduce(lab, failure, &spec, &faults);
            }
        }
    }
    const char *symptom = qc_symptom_words(qc_lab_symptom(lab, failures->items[0]->symptom));
    for (size_t i = 0; i < faults.count; i++) {
        const program_fault *fault = &faults.items[i];
        qc_cause cause = {.title =
                              qc_format("%s in programs with %s", symptom, fault->signature.title),
                          .checked = true,
                          .cases = fault->cases};
        qc_sentences_add(
            &cause.evidence,
            "Checked: each of these programs was reduced for as long as it failed, and "
            "this is what was left. The shortest has %s.",
            qc_counted(fault->instructions, "instruction").text);
        qc_causes_add(causes, &cause);
        qc_cause_free(&cause);
    }
    free(faults.items);
}
