/* What the wrong elements of one output have in common. A region is named only if it holds all of
 * them, and would rarely do so by chance. */
#include "harness/judge/compare.h"
#include "harness/judge/guarded.h"
#include "harness/judge/other_rounding.h"
#include "util/memory.h"

#include <math.h>

#define BY_CHANCE 0.01
#define LARGEST_REGION 0.97
/* A poisoned value can also be computed, and a wrong value can be right by luck. */
#define NEARLY_ALL 0.9
#define LEAST_BLOCK 16

typedef struct evidence {
    const qc_comparison *comparison;
    const qc_tensor *output;
    qc_element first_wrong;
    qc_range with_either_tie; /* NULL where the stage does not round */
} evidence;

static bool is_tie(const evidence *seen, const qc_element *element) {
    const qc_range range = seen->with_either_tie;
    if (!range.lowest) {
        return false;
    }
    const qc_type type = seen->output->type;
    const double lowest = qc_value_at(type, range.lowest, element->index);
    const double highest = qc_value_at(type, range.highest, element->index);
    const qc_range own = seen->comparison->range;
    return highest - lowest > qc_value_at(type, own.highest, element->index) -
                                  qc_value_at(type, own.lowest, element->index) &&
           element->actual >= lowest && element->actual <= highest;
}

static bool is_saturated(const evidence *seen, const qc_element *element) {
    const qc_interval bounds = qc_stage_bounds(seen->comparison->stage);
    return qc_stage_quantizes(seen->comparison->stage) &&
           (element->highest == bounds.low || element->lowest == bounds.high);
}

static bool is_rectified(const evidence *seen, const qc_element *element) {
    return seen->comparison->stage->relu && element->highest == seen->output->zero_point;
}

static bool reaches_outside(qc_window window, uint32_t position, uint32_t size) {
    const int64_t first = (int64_t)position * window.stride - window.pad_before;
    return first < 0 || first + (int64_t)(window.taps - 1) * window.dilation >= size;
}

/* Whether a tap lands on a deconv's output from inside the input; or would, from outside it. */
static bool has_tap(qc_window window, uint32_t position, uint32_t size, bool inside) {
    for (int64_t tap = 0; tap < window.taps; tap++) {
        const int64_t from = (int64_t)position + window.pad_before - tap * window.dilation;
        if (from % window.stride == 0 && inside == (from >= 0 && from / window.stride < size)) {
            return true;
        }
    }
    return false;
}

static bool is_transposed(const evidence *seen) {
    return qc_op_is_transposed(seen->comparison->stage->kernel->op);
}

static bool is_border(const evidence *seen, const qc_element *element) {
    const qc_stage *stage = seen->comparison->stage;
    if (is_transposed(seen)) {
        return has_tap(stage->height, element->h, stage->input->h, false) ||
               has_tap(stage->width, element->w, stage->input->w, false);
    }
    return qc_stage_uses(stage, QC_USES_WINDOW) &&
           (reaches_outside(stage->height, element->h, stage->input->h) ||
            reaches_outside(stage->width, element->w, stage->input->w));
}

static bool has_no_taps(const evidence *seen, const qc_element *element) {
    const qc_stage *stage = seen->comparison->stage;
    return is_transposed(seen) && !(has_tap(stage->height, element->h, stage->input->h, true) &&
                                    has_tap(stage->width, element->w, stage->input->w, true));
}

static bool is_row_phase(const evidence *seen, const qc_element *element) {
    const uint32_t stride = seen->comparison->stage->height.stride;
    return is_transposed(seen) && element->h % stride == seen->first_wrong.h % stride;
}

static bool is_column_phase(const evidence *seen, const qc_element *element) {
    const uint32_t stride = seen->comparison->stage->width.stride;
    return is_transposed(seen) && element->w % stride == seen->first_wrong.w % stride;
}

static bool is_width_tail(const evidence *seen, const qc_element *element) {
    return element->w >= seen->output->w / 4 * 4;
}

static bool has_rows(const evidence *seen) {
    return qc_ref_op_of(seen->comparison->stage->kernel->op)->has_rows;
}

static bool is_height_tail(const evidence *seen, const qc_element *element) {
    return (seen->output->layout == QC_LAYOUT_4H4W || has_rows(seen)) &&
           element->h >= seen->output->h / 4 * 4;
}

static bool is_channel_tail(const evidence *seen, const qc_element *element) {
    return element->c >= seen->output->c / 4 * 4;
}

static bool is_channel_lane(const evidence *seen, const qc_element *element) {
    return seen->output->c > 4 && element->c % 4 == seen->first_wrong.c % 4;
}

static bool is_width_lane(const evidence *seen, const qc_element *element) {
    return seen->output->w > 4 && element->w % 4 == seen->first_wrong.w % 4;
}

static uint32_t group_of(const evidence *seen, const qc_element *element) {
    return element->c / (seen->output->c / seen->comparison->stage->groups);
}

static bool is_one_group(const evidence *seen, const qc_element *element) {
    return group_of(seen, element) == group_of(seen, &seen->first_wrong);
}

static bool is_later_group(const evidence *seen, const qc_element *element) {
    return group_of(seen, element) > 0;
}

static bool is_later_image(const evidence *seen, const qc_element *element) {
    (void)seen;
    return element->n > 0;
}

static bool is_later_row(const evidence *seen, const qc_element *element) {
    return has_rows(seen) && element->index >= seen->output->w;
}

static const struct region {
    qc_pattern_id id;
    const char *text;
    bool (*holds)(const evidence *seen, const qc_element *element);
} regions[] = {
    {QC_PATTERN_TIES, "is an exact tie that went to the wrong side", is_tie},
    {QC_PATTERN_SATURATED, "should have saturated", is_saturated},
    {QC_PATTERN_RECTIFIED, "should have been cut off by ReLU", is_rectified},
    {QC_PATTERN_BORDER, "has a window that reaches outside the image", is_border},
    {QC_PATTERN_NO_TAPS, "is an output on which no tap lands", has_no_taps},
    {QC_PATTERN_PHASE, "lies in the same row modulo the stride", is_row_phase},
    {QC_PATTERN_PHASE, "lies in the same column modulo the stride", is_column_phase},
    {QC_PATTERN_WIDTH_TAIL, "lies in the last, partial block of four columns", is_width_tail},
    {QC_PATTERN_HEIGHT_TAIL, "lies in the last, partial block of four rows", is_height_tail},
    {QC_PATTERN_CHANNEL_TAIL, "lies in the last, partial block of four channels", is_channel_tail},
    {QC_PATTERN_LANE, "lies in the same lane of four channels", is_channel_lane},
    {QC_PATTERN_LANE, "lies in the same lane of four columns", is_width_lane},
    {QC_PATTERN_GROUP, "lies in one group", is_one_group},
    {QC_PATTERN_LATER_GROUPS, "lies past the first group", is_later_group},
    {QC_PATTERN_LATER_BATCHES, "lies past the first image of the batch", is_later_image},
    {QC_PATTERN_LATER_ROWS, "lies past the first row", is_later_row},
};

#define REGION_COUNT QC_COUNT(regions)

typedef struct counts {
    size_t elements, wrong, unwritten, off_by_one;
    size_t neighbours, wrong_neighbours;
    size_t in_region[REGION_COUNT];
    bool escaped[REGION_COUNT]; /* a wrong element lies outside it */
} counts;

static void count_neighbours(const evidence *seen, const qc_element *element, counts *counted) {
    const qc_tensor *output = seen->output;
    const bool exists[] = {element->w + 1 < output->w, element->c + 1 < output->c};
    const size_t distance[] = {1, (size_t)output->h * output->w};
    for (int axis = 0; axis < 2; axis++) {
        counted->neighbours += exists[axis];
        counted->wrong_neighbours +=
            exists[axis] && qc_is_wrong(seen->comparison, element->index + distance[axis]);
    }
}

static counts count_all(evidence *seen) {
    const qc_type type = seen->output->type;
    counts counted = {.elements = qc_tensor_elements(seen->output)};
    size_t first = 0;
    while (first + 1 < counted.elements && !qc_is_wrong(seen->comparison, first)) {
        first++;
    }
    seen->first_wrong = qc_element_at(seen->comparison, first);
    for (size_t index = 0; index < counted.elements; index++) {
        const qc_element element = qc_element_at(seen->comparison, index);
        const bool wrong =
            !qc_interval_holds((qc_interval){element.lowest, element.highest}, element.actual);
        for (size_t region = 0; region < REGION_COUNT; region++) {
            if (!counted.escaped[region]) {
                const bool inside = regions[region].holds(seen, &element);
                counted.in_region[region] += inside;
                counted.escaped[region] = wrong && !inside;
            }
        }
        if (wrong) {
            counted.wrong++;
            counted.unwritten += qc_is_poison(
                type, qc_value_at(type, seen->comparison->range.lowest, index), element.actual);
            counted.off_by_one += !qc_type_is_float(type) && qc_element_error(&element) == 1;
            count_neighbours(seen, &element, &counted);
        }
    }
    return counted;
}

/* The smallest region first. Returns how many were named. */
static size_t name_regions(counts *counted, qc_mismatch *mismatch) {
    for (size_t named = 0;; named++) {
        size_t best = REGION_COUNT;
        for (size_t region = 0; region < REGION_COUNT; region++) {
            const double share = (double)counted->in_region[region] / (double)counted->elements;
            if (!counted->escaped[region] && share <= LARGEST_REGION &&
                pow(share, (double)counted->wrong - 1) < BY_CHANCE &&
                (best == REGION_COUNT || counted->in_region[region] < counted->in_region[best])) {
                best = region;
            }
        }
        if (best == REGION_COUNT) {
            return named;
        }
        qc_mismatch_add_pattern(mismatch, regions[best].id,
                                "Every wrong element %s (%zu of the %zu such).", regions[best].text,
                                counted->wrong, counted->in_region[best]);
        counted->escaped[best] = true;
    }
}

/* Leaves the range empty where the stage does not round, or memory runs out, which gives false. */
static bool predict_with_either_tie(const qc_comparison *comparison, qc_range *range) {
    qc_stage stage = *comparison->stage;
    if (!qc_stage_quantizes(&stage)) {
        return true;
    }
    qc_kernel kernel = *stage.kernel;
    kernel.ties = QC_TIES_EITHER;
    kernel.tier = QC_TIER_NATURAL;
    stage.kernel = &kernel;
    if (qc_range_allocate(&stage, range) && qc_ref_predict(&stage, comparison->values, *range)) {
        return true;
    }
    qc_range_free(*range);
    *range = (qc_range){0};
    return false;
}

bool qc_patterns_find(const qc_comparison *comparison, qc_mismatch *mismatch) {
    evidence seen = {.comparison = comparison, .output = comparison->stage->output};
    bool complete = predict_with_either_tie(comparison, &seen.with_either_tie);
    counts counted = count_all(&seen);
    qc_range_free(seen.with_either_tie);

    const double wrong = (double)counted.wrong;
    if ((double)counted.unwritten >= NEARLY_ALL * wrong) {
        qc_mismatch_add_pattern(mismatch, QC_PATTERN_UNWRITTEN,
                                "%zu elements still hold the wrong value that they were filled "
                                "with before the run, so they seem never to have been written.",
                                counted.unwritten);
    }
    if (qc_ref_op_of(comparison->stage->kernel->op)->has_unrelated_outputs) {
        qc_mismatch_add_pattern(mismatch, QC_PATTERN_EVERYWHERE,
                                "The output holds separate results. `dump` and `shrink` write "
                                "answers.txt, which names the wrong ones.");
        return complete;
    }
    size_t located = name_regions(&counted, mismatch);
    const char *rounding = NULL;
    if (counted.off_by_one == counted.wrong && complete) {
        complete = qc_find_other_rounding(comparison, &rounding);
    }
    if (rounding) {
        qc_mismatch_add_pattern(
            mismatch, QC_PATTERN_OFF_BY_ONE,
            "Every wrong element is off by one. All results are those of a kernel that %s.",
            rounding);
    } else if (counted.off_by_one == counted.wrong) {
        qc_mismatch_add_pattern(mismatch, QC_PATTERN_OFF_BY_ONE,
                                "Every wrong element is off by one, as with "
                                "wrong rounding or lost precision.");
    }
    if (located == 0 && counted.wrong >= LEAST_BLOCK && wrong <= 0.6 * (double)counted.elements &&
        (double)counted.wrong_neighbours >= 0.8 * (double)counted.neighbours) {
        qc_mismatch_add_pattern(mismatch, QC_PATTERN_WORKGROUPS,
                                "The wrong elements form solid blocks, as "
                                "those of whole workgroups would.");
        located++;
    }
    if (located == 0) {
        qc_mismatch_add_pattern(
            mismatch, QC_PATTERN_EVERYWHERE,
            "The wrong elements are not confined to a border, tail, lane, group or image.");
    }
    return complete;
}
