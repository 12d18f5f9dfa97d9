/* Greedy: each case starts from one combination that is still missing, and its other factors are
 * then changed, one at a time, to whatever covers the most. */
#include "cases/covering.h"

#include "util/memory.h"

#include <stdlib.h>

#define MOST_SETTLINGS 8
#define MOST_ROWS 2048

/* The levels of all factors are numbered in one sequence, so a set of them is a mask. */
typedef uint64_t level_set;

typedef struct array_row {
    qc_levels levels;
    qc_spec spec;
} array_row;

typedef struct array_draft {
    const qc_covering *covering;
    qc_random random;
    uint32_t strength;
    uint32_t level_count;
    uint8_t first_level[QC_MAX_FACTORS], factor_of[QC_MAX_LEVELS];
    /* The levels that have met both a and b in one case; with a == b, that have met a. */
    level_set met[QC_MAX_LEVELS][QC_MAX_LEVELS];
    level_set feasible; /* once each level has been tried alone; until then none */
    level_set rows[MOST_ROWS];
    uint32_t row_count;
} array_draft;

static level_set only(uint32_t level) {
    return UINT64_C(1) << level;
}

static uint32_t lowest(level_set set) {
    return (uint32_t)__builtin_ctzll(set);
}

static level_set set_of(const array_draft *self, const qc_levels *levels) {
    level_set set = 0;
    for (uint32_t factor = 0; factor < self->covering->factor_count; factor++) {
        set |= only(self->first_level[factor] + levels->of[factor]);
    }
    return set;
}

static void impose(const array_draft *self, level_set set, qc_levels *levels) {
    for (; set; set &= set - 1) {
        const uint32_t factor = self->factor_of[lowest(set)];
        levels->of[factor] = (uint8_t)(lowest(set) - self->first_level[factor]);
    }
}

/* The missing combinations that `level` makes with the others. */
static uint32_t gain_of_level(const array_draft *self, uint32_t level, level_set others) {
    if (self->strength == 2) {
        return (uint32_t)__builtin_popcountll(others & ~self->met[level][level]);
    }
    uint32_t gain = 0;
    for (; others; others &= others - 1) {
        const level_set later = others & (others - 1);
        gain += (uint32_t)__builtin_popcountll(later & ~self->met[level][lowest(others)]);
    }
    return gain;
}

static uint32_t gain_of_row(const array_draft *self, level_set set) {
    uint32_t gain = 0;
    for (; set; set &= set - 1) {
        gain += gain_of_level(self, lowest(set), set & (set - 1));
    }
    return gain;
}

static bool draw_holding(array_draft *self, level_set wanted, array_row *drawn) {
    return self->covering->draw(self->covering->user, &drawn->levels, &self->random,
                                &drawn->spec) &&
           (set_of(self, &drawn->levels) & wanted) == wanted;
}

static level_set draw_member(level_set set, qc_random *random) {
    for (int32_t skip = qc_random_between(random, 1, __builtin_popcountll(set)); skip > 1; skip--) {
        set &= set - 1;
    }
    return only(lowest(set));
}

/* An earlier case with all but one of the wanted levels, or else none. */
static level_set near_row(array_draft *self, level_set wanted) {
    const level_set kept = wanted & ~draw_member(wanted, &self->random);
    const uint64_t start = qc_random_bits(&self->random) % MOST_ROWS;
    for (uint32_t index = 0; index < self->row_count; index++) {
        const level_set earlier = self->rows[(start + index) % self->row_count];
        if ((earlier & kept) == kept) {
            return earlier;
        }
    }
    return 0;
}

/* The levels that may go with the wanted ones, as far as the cases so far tell. */
static level_set candidates(const array_draft *self, level_set wanted) {
    level_set allowed = self->strength == 3 ? UINT64_MAX : self->feasible;
    for (; self->strength == 3 && wanted; wanted &= wanted - 1) {
        allowed &= self->met[lowest(wanted)][lowest(wanted)];
    }
    return allowed;
}

/* Keeps each level of `start`, or else takes the most ordinary, but draws that share anew. */
static qc_levels draw_levels(array_draft *self, level_set start, level_set allowed,
                             uint32_t sixteenths) {
    qc_levels levels = {0};
    uint64_t dice = qc_random_bits(&self->random); /* four bits for each factor */
    for (uint32_t factor = 0; factor < self->covering->factor_count; factor++) {
        const level_set all = (only(self->covering->level_counts[factor]) - 1)
                              << self->first_level[factor];
        const level_set open = all & allowed ? all & allowed : all;
        const level_set kept = start & open ? start & open : only(lowest(open));
        const bool varies = dice % 16 < sixteenths;
        dice /= 16;
        impose(self, varies ? draw_member(open, &self->random) : kept, &levels);
    }
    return levels;
}

/* Where few cases can hold the wanted levels, a change to a near one is the likeliest to. */
static bool find_row(array_draft *self, level_set wanted, array_row *found) {
    const level_set allowed = candidates(self, wanted);
    for (uint32_t attempt = 0; attempt < self->covering->attempts; attempt++) {
        const level_set near = attempt % 2 == 1 ? near_row(self, wanted) : 0;
        found->levels = draw_levels(self, near, allowed, 8 - attempt / 2 % 7);
        impose(self, wanted, &found->levels);
        if (draw_holding(self, wanted, found)) {
            return true;
        }
    }
    return false;
}

static void improve_row(array_draft *self, level_set wanted, array_row *best) {
    level_set set = set_of(self, &best->levels);
    for (uint32_t level = 0; level < self->level_count; level++) {
        const uint32_t factor = self->factor_of[level];
        const uint32_t present = self->first_level[factor] + best->levels.of[factor];
        const level_set others = set & ~only(present);
        if (wanted & only(present) || !self->met[level][level] ||
            gain_of_level(self, level, others) <= gain_of_level(self, present, others)) {
            continue;
        }
        array_row changed = {.levels = best->levels};
        impose(self, only(level), &changed.levels);
        if (draw_holding(self, wanted, &changed) &&
            gain_of_row(self, set_of(self, &changed.levels)) > gain_of_row(self, set)) {
            *best = changed;
            set = set_of(self, &best->levels);
        }
    }
}

static bool find_settled_row(array_draft *self, level_set wanted, array_row *found) {
    const qc_covering *covering = self->covering;
    const uint32_t most = self->strength == 2 ? 16 * MOST_SETTLINGS : MOST_SETTLINGS;
    for (uint32_t attempt = 0; attempt < most && find_row(self, wanted, found); attempt++) {
        /* The odder a case is, the more of it a backend's limits will change. */
        if (attempt < 2) {
            improve_row(self, wanted, found);
        }
        if (covering->settle) {
            covering->settle(covering->user, &found->levels, &found->spec);
        }
        if ((set_of(self, &found->levels) & wanted) == wanted) {
            return true;
        }
    }
    return false;
}

/* Adds a case for a missing combination of one, two or three levels: a may be b, and b may be c. */
static void cover(array_draft *self, uint32_t a, uint32_t b, uint32_t c) {
    const level_set wanted = only(a) | only(b) | only(c);
    array_row found;
    if (self->met[a][b] & only(c) || !find_settled_row(self, wanted, &found)) {
        return;
    }
    const level_set set = set_of(self, &found.levels);
    for (level_set first = set; first; first &= first - 1) {
        for (level_set second = set; second; second &= second - 1) {
            self->met[lowest(first)][lowest(second)] |= set;
        }
    }
    if (self->row_count < MOST_ROWS) {
        self->rows[self->row_count++] = set;
    }
    self->covering->keep(self->covering->user, self->strength, &found.spec);
}

static bool have_met(const array_draft *self, uint32_t a, uint32_t b) {
    return (self->met[a][a] & only(b)) != 0;
}

static void cover_pairs(array_draft *self) {
    self->strength = 2;
    for (uint32_t a = 0; a < self->level_count; a++) {
        cover(self, a, a, a);
    }
    for (uint32_t a = 0; a < self->level_count; a++) {
        self->feasible |= self->met[a][a];
    }
    for (uint32_t a = 0; a < self->level_count; a++) {
        for (uint32_t b = a + 1; b < self->level_count; b++) {
            if (self->factor_of[a] != self->factor_of[b] && self->feasible & only(a) &&
                self->feasible & only(b)) {
                cover(self, a, a, b);
            }
        }
    }
}

/* A triple can be feasible only if its three pairs are. */
static void cover_triples(array_draft *self) {
    self->strength = 3;
    for (uint32_t a = 0; a < self->level_count; a++) {
        for (uint32_t b = a + 1; b < self->level_count; b++) {
            for (uint32_t c = b + 1; c < self->level_count; c++) {
                if (have_met(self, a, b) && have_met(self, a, c) && have_met(self, b, c)) {
                    cover(self, a, b, c);
                }
            }
        }
    }
}

void qc_covering_generate(const qc_covering *covering, uint32_t strength, qc_random random) {
    array_draft *self = qc_allocate(1, sizeof *self);
    self->covering = covering;
    self->random = random;
    for (uint32_t factor = 0; factor < covering->factor_count; factor++) {
        self->first_level[factor] = (uint8_t)self->level_count;
        for (uint32_t level = 0; level < covering->level_counts[factor]; level++) {
            self->factor_of[self->level_count++] = (uint8_t)factor;
        }
    }
    cover_pairs(self);
    if (strength == 3) {
        cover_triples(self);
    }
    free(self);
}
