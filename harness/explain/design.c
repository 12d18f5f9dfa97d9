#include "harness/explain/design.h"

#include "cases/redraw.h"
#include "util/memory.h"

#include <math.h>

#define TRIES 12
#define REPAIRS 24
/* Any case may be this large, and a few times the one that it is made from. */
#define USUAL_WORK 4e5
#define GROWTH 3
#define LARGEST_STEP (INT64_C(1) << 25)
#define QUICK_PIPELINE_SECONDS 0.01
#define PIPELINES_A_ROUND 4

typedef struct draft_case {
    qc_study *study;
    const qc_quantities *quantities;
    qc_random *random;
    qc_spec spec;
    double most_work;
    bool keeps_pipeline;
} draft_case;

/* Two of a case's quantities. */
typedef struct value_pair {
    int64_t a, b;
} value_pair;

static size_t pick(qc_random *random, size_t count) {
    return qc_random_bits(random) % count;
}

static value_pair read_pair(const draft_case *draft, const qc_spec *spec,
                            const qc_condition *condition) {
    qc_case built;
    qc_case_build(&built, spec);
    const qc_reading reading = {draft->quantities, &built,
                                &built.stages[qc_case_named_stage(&built)]};
    const qc_quantity *a = &draft->quantities->items[condition->a];
    const qc_quantity *b = &draft->quantities->items[condition->b];
    return (value_pair){a->get(&reading, a->which), b->get(&reading, b->which)};
}

static int64_t read_one(const draft_case *draft, const qc_spec *spec, size_t quantity) {
    return read_pair(draft, spec, &(qc_condition){.a = (uint8_t)quantity, .b = (uint8_t)quantity})
        .a;
}

static bool meets(const draft_case *draft, const qc_spec *spec, const qc_condition *condition) {
    const value_pair values = read_pair(draft, spec, condition);
    return qc_condition_holds_for(condition, values.a, values.b);
}

/* Small values most, but also the multiples and their neighbours at which kernels change paths. */
static int64_t draw_value(qc_random *random, const qc_quantity *quantity, int64_t now) {
    static const int32_t zero_points[] = {0, 0, 1, -1, INT8_MIN, INT8_MAX, -INT8_MIN, UINT8_MAX};
    const int32_t most = quantity->usual_most > 0 ? quantity->usual_most : 256;
    const int32_t kind = qc_random_between(random, 0, 19);
    if (quantity->kind == QC_QUANTITY_NUMBER && kind < 8) {
        return zero_points[kind];
    }
    if (quantity->kind == QC_QUANTITY_CHOICE || quantity->kind == QC_QUANTITY_NUMBER || kind < 5) {
        return qc_random_between(random, quantity->least, most);
    }
    if (kind < 12 || now == QC_ABSENT || now == QC_UNKNOWN) {
        return qc_random_between(random, quantity->plain, quantity->plain + 2 + most / 8);
    }
    if (kind < 16) {
        const int64_t near[] = {now - 1, now + 1, now / 2, now * 2};
        return near[kind - 12];
    }
    if (kind < 19 && most >= 16) {
        const int64_t tile = INT64_C(4) << pick(random, 4);
        const int64_t multiple = tile * qc_random_between(random, 1, 1 + most / (int32_t)tile);
        return multiple + (kind == 18 ? qc_random_sign(random) : 0);
    }
    return (int64_t)exp(qc_random_real(random, 0, log(4.0 * most)));
}

static bool set_in(const draft_case *draft, qc_spec *spec, size_t index, int64_t value) {
    const qc_quantity *quantity = &draft->quantities->items[index];
    const bool is_listed = value >= quantity->least && value <= quantity->usual_most;
    return quantity->set && (quantity->kind != QC_QUANTITY_CHOICE || is_listed) &&
           quantity->set(draft->quantities, spec, quantity->which, value);
}

static bool accept(draft_case *draft, qc_spec changed) {
    if (!qc_spec_settle(&changed) || qc_spec_work(&changed) > draft->most_work ||
        (draft->keeps_pipeline &&
         qc_spec_pipeline_key(&changed) != qc_spec_pipeline_key(&draft->spec) &&
         qc_study_needs_pipeline(draft->study, &changed))) {
        return false;
    }
    draft->spec = changed;
    return true;
}

static bool change(draft_case *draft, size_t index, int64_t value) {
    qc_spec changed = draft->spec;
    return set_in(draft, &changed, index, value) && accept(draft, changed);
}

/* One quantity gets a drawn value. With a goal, only a change that meets it is taken. */
static bool change_at_random(draft_case *draft, const qc_condition *goal, int tries) {
    for (int i = 0; i < tries; i++) {
        const size_t index = pick(draft->random, draft->quantities->count);
        const qc_quantity *quantity = &draft->quantities->items[index];
        qc_spec changed = draft->spec;
        if (quantity->set &&
            set_in(draft, &changed, index,
                   draw_value(draft->random, quantity, read_one(draft, &changed, index))) &&
            (!goal || meets(draft, &changed, goal)) && accept(draft, changed)) {
            return true;
        }
    }
    return false;
}

/* The least value of `lever` at which `quantity` reaches the target, if it grows with it. */
static int64_t solve(const draft_case *draft, size_t lever, size_t quantity, int64_t target) {
    int64_t low = draft->quantities->items[lever].least - 1;
    int64_t high = LARGEST_STEP;
    while (high - low > 1) {
        const int64_t middle =
            high == LARGEST_STEP && low < high / 4 ? 2 * low + 8 : (low + high) / 2;
        qc_spec changed = draft->spec;
        const bool reaches =
            set_in(draft, &changed, lever, middle) && read_one(draft, &changed, quantity) >= target;
        *(reaches ? &high : &low) = middle;
    }
    return high;
}

/* For a quantity that follows from others: moves one of those. */
static bool approach(draft_case *draft, size_t quantity, int64_t target, const qc_condition *goal) {
    const int64_t now = read_one(draft, &draft->spec, quantity);
    for (size_t i = 0; i < draft->quantities->count; i++) {
        const size_t lever = pick(draft->random, draft->quantities->count);
        const qc_quantity_kind kind = draft->quantities->items[lever].kind;
        qc_spec changed = draft->spec;
        if ((kind != QC_QUANTITY_SIZE && kind != QC_QUANTITY_PAIR) ||
            !set_in(draft, &changed, lever, 61) || read_one(draft, &changed, quantity) == now) {
            continue;
        }
        const int64_t solution = solve(draft, lever, quantity, target);
        for (int64_t value = solution; value >= solution - 1; value--) {
            changed = draft->spec;
            if (set_in(draft, &changed, lever, value) && meets(draft, &changed, goal) &&
                accept(draft, changed)) {
                return true;
            }
        }
    }
    return false;
}

/* A value for one side of the condition with which it holds, mostly one at its very edge. */
static bool choose_target(draft_case *draft, const qc_condition *condition, bool second,
                          int64_t *target) {
    const value_pair values = read_pair(draft, &draft->spec, condition);
    const int64_t own = second ? values.b : values.a;
    const int64_t other = second ? values.a : values.b;
    const bool is_relation = condition->a != condition->b && other != QC_ABSENT;
    const int64_t number = condition->number > 0 ? condition->number : 1;
    for (int i = 0; i < 64; i++) {
        const int64_t step = qc_random_between(draft->random, -1, 1);
        const int64_t factor = qc_random_between(draft->random, 1, 4);
        *target = draw_value(draft->random,
                             &draft->quantities->items[second ? condition->b : condition->a], own);
        if (qc_random_one_in(draft->random, 4) || condition->test == QC_TEST_ONE_OF) {
            /* The drawn value stays. */
        } else if (is_relation) {
            *target = (i % 2 ? other * factor : other / factor) + step;
        } else if (condition->test >= QC_TEST_REMAINDER && own != QC_ABSENT) {
            *target = (own / number + factor / 2) * number + condition->remainder + step;
        } else {
            *target = condition->number + step;
        }
        const int64_t a = second ? other : *target;
        if (qc_condition_holds_for(condition, a,
                                   second || condition->a == condition->b ? *target : other)) {
            return true;
        }
    }
    return false;
}

static void repair(draft_case *draft, const qc_condition *condition) {
    /* A condition can be broken in ways that its own quantity would never show. */
    const bool is_pair = draft->quantities->items[condition->a].kind == QC_QUANTITY_PAIR;
    if (qc_random_between(draft->random, 0, 9) < (is_pair && condition->negated ? 8 : 3) &&
        change_at_random(draft, condition, 48)) {
        return;
    }
    const bool second = condition->a != condition->b && qc_random_one_in(draft->random, 2);
    const size_t quantity = second ? condition->b : condition->a;
    int64_t target = 0;
    if (choose_target(draft, condition, second, &target) && !change(draft, quantity, target) &&
        !draft->quantities->items[quantity].set && !approach(draft, quantity, target, condition)) {
        change_at_random(draft, NULL, 4);
    }
}

static bool meet_all(draft_case *draft, const qc_trigger *wanted) {
    for (int i = 0; i < REPAIRS; i++) {
        const qc_condition *unmet[QC_TRIGGER_CAPACITY];
        size_t count = 0;
        for (size_t j = 0; j < wanted->count; j++) {
            if (!meets(draft, &draft->spec, &wanted->conditions[j])) {
                unmet[count++] = &wanted->conditions[j];
            }
        }
        if (count == 0) {
            return true;
        }
        repair(draft, unmet[pick(draft->random, count)]);
    }
    return false;
}

static draft_case start_from(qc_study *study, const qc_sample *sample, bool needs_pipeline) {
    return (draft_case){.study = study,
                        .quantities = &study->quantities,
                        .random = &study->random,
                        .spec = qc_study_pinned(study, sample),
                        .most_work = fmax(USUAL_WORK, GROWTH * sample->work),
                        .keeps_pipeline = !needs_pipeline && study->pipeline_allowance <= 0};
}

/* The smallest of a few, and if pipelines are rationed, one whose pipeline is built. */
static const qc_sample *choose_start(qc_study *study, const qc_sample_list *starts) {
    const qc_sample *best = NULL;
    double least = INFINITY;
    for (int i = 0; i < (study->pipeline_allowance > 0 ? 2 : 6) || (i < 12 && least > USUAL_WORK);
         i++) {
        const qc_sample *sample = starts->items[pick(&study->random, starts->count)];
        const bool is_costly =
            study->pipeline_allowance <= 0 && qc_study_needs_pipeline(study, &sample->spec);
        const double work = fmax(sample->work, USUAL_WORK / 16) * (is_costly ? 1e6 : 1);
        if (!best || work < least) {
            best = sample;
            least = work;
        }
    }
    return best;
}

/* Moves it within the backend's limits, and measures it. */
static bool finish(draft_case *draft, qc_sample *made) {
    if (!qc_spec_redraw(&draft->spec)) {
        return false;
    }
    *made = qc_study_measure(draft->study, &draft->spec, draft->study->lab->session->options->seed);
    return true;
}

static bool propose(qc_study *study, const qc_sample *made) {
    const bool is_new = qc_study_propose(study, &made->spec);
    study->pipeline_allowance -= is_new && qc_study_needs_pipeline(study, &made->spec);
    return is_new;
}

/* Nothing sets the drawn values but the kind of data, and how many of them there are. */
static void disturb_data(draft_case *draft) {
    for (size_t i = 0; i < draft->quantities->count; i++) {
        const qc_quantity *quantity = &draft->quantities->items[i];
        if (quantity->is_kind_of_data && qc_random_one_in(draft->random, 2)) {
            change(draft, i, draw_value(draft->random, quantity, 0));
        } else if (quantity->kind == QC_QUANTITY_SIZE && qc_random_one_in(draft->random, 4)) {
            change(draft, i, quantity->plain);
        }
    }
}

bool qc_design_case(qc_study *study, const qc_design *design, qc_sample *made) {
    bool is_up_to_data = false;
    for (int i = 0; i < TRIES && qc_lab_has_time(study->lab); i++) {
        draft_case draft =
            start_from(study, choose_start(study, design->starts), design->needs_pipeline);
        const bool keeps_pipeline = draft.keeps_pipeline;
        draft.keeps_pipeline = study->pipeline_allowance <= 0;
        const int changes = qc_random_between(draft.random, 0, design->most_changes) + i / 2;
        for (int j = 0; j < changes; j++) {
            change_at_random(&draft, NULL, 8);
        }
        if (is_up_to_data) {
            disturb_data(&draft);
        }
        draft.keeps_pipeline = keeps_pipeline;
        if (!meet_all(&draft, &design->wanted) || !finish(&draft, made)) {
            continue;
        }
        is_up_to_data = !qc_trigger_holds(&design->wanted, made->values);
        const bool is_telling =
            !made->is_degenerate || !design->hypothesis->is_ordinary || i >= TRIES - 2;
        if (!is_up_to_data && is_telling &&
            !qc_study_expects_failure(study, design->hypothesis, made->values) &&
            propose(study, made)) {
            return true;
        }
    }
    return false;
}

bool qc_design_change(qc_study *study, const qc_sample *from, size_t quantity, bool plain,
                      qc_sample *made) {
    const qc_quantity *changed = &study->quantities.items[quantity];
    for (int i = 0; changed->set && i < (plain ? 1 : 4); i++) {
        draft_case draft = start_from(study, from, false);
        const int64_t now = from->values[quantity];
        const int64_t value = plain ? changed->plain : draw_value(draft.random, changed, now);
        if (value != now && change(&draft, quantity, value) && finish(&draft, made) &&
            propose(study, made)) {
            return true;
        }
    }
    return false;
}

void qc_design_allow_pipelines(qc_study *study) {
    const bool quick =
        study->timed_pipelines > 0 &&
        study->pipeline_seconds < QUICK_PIPELINE_SECONDS * (double)study->timed_pipelines;
    study->pipeline_allowance = quick ? INT16_MAX : PIPELINES_A_ROUND;
}
