/* The op `probe`: one shader construct alone, or the plain twin that avoids it. */
#include "cases/case.h"
#include "cases/facets.h"
#include "cases/probes/families.h"
#include "cases/shrink.h"
#include "util/text.h"

#include <string.h>

static qc_tensor table_of(qc_probe_width width, qc_type type, qc_role role, const qc_spec *spec) {
    return (qc_tensor){.role = role,
                       .type = type,
                       .layout = QC_LAYOUT_NCHW,
                       .n = 1,
                       .c = 1,
                       .h = spec->probe_parameters[QC_PROBE_ITEMS],
                       .w = (uint32_t)qc_probe_words(width, spec->probe_parameters)};
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_probe_problem *problem = qc_probe_problem_find(spec->kernel->family);
    const qc_tensor *input = qc_case_add_tensor(
        built, "input", table_of(problem->input, QC_TYPE_I32, QC_ROLE_INPUT, spec));
    const qc_tensor *output = qc_case_add_tensor(
        built, "output", table_of(problem->output, problem->output_type, QC_ROLE_OUTPUT, spec));
    qc_stage *stage = qc_case_add_stage(built, spec->kernel, input, output);
    memcpy(stage->probe_parameters, spec->probe_parameters, sizeof stage->probe_parameters);
}

static void fill(qc_case *built, qc_stage *stage, qc_random *random) {
    qc_probe_filler *filler = qc_probe_family_of(stage->kernel)->fill;
    qc_probe_draw draw = {.random = random,
                          .salt = qc_random_bits(random),
                          .words = built->values[stage->input->index],
                          .width = stage->input->w};
    for (; draw.item < stage->input->h; draw.item++, draw.words += draw.width) {
        filler(&draw);
    }
}

static void tell_facets(const qc_spec *spec, qc_facets facets) {
    const qc_probe_family *family = qc_probe_family_of(spec->kernel);
    const uint32_t *parameters = spec->probe_parameters;
    qc_facet_text(facets, "construct", family->name);
    qc_facet_text(facets, "kind", family->kind);
    if (!(family->traits & QC_PROBE_HAS_NO_LOCAL_SIZE)) {
        char size[24];
        (void)snprintf(size, sizeof size, "%ux%u", parameters[QC_PROBE_LOCAL_X],
                       parameters[QC_PROBE_LOCAL_Y]);
        qc_facet_text(facets, "local_size", size);
    }
    if (parameters[QC_PROBE_SUBGROUP]) {
        qc_facet_number(facets, "subgroup_size", parameters[QC_PROBE_SUBGROUP]);
    }
    if (family->most_steps) {
        const uint32_t steps = parameters[QC_PROBE_STEPS];
        const char *several = steps >= 65535 ? "65535 or more" : "several";
        qc_facet_text(facets, "steps", steps == 1 ? "one" : several);
    }
    if (family->most_variant) {
        qc_facet_number(facets, "variant", parameters[QC_PROBE_VARIANT]);
    }
}

static void describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]) {
    const qc_probe_family *family = qc_probe_family_of(spec->kernel);
    const uint32_t *parameters = spec->probe_parameters;
    const char *form = spec->kernel->form ? spec->kernel->form : spec->kernel->name;
    if (strcmp(form, "plain") == 0) {
        qc_append(description, QC_DESCRIPTION_CAPACITY,
                  "The plain twin, which avoids the construct, of a probe of %s.", family->what);
    } else {
        qc_append(description, QC_DESCRIPTION_CAPACITY,
                  "A probe of %s, in the form \"%s\". Its twin is %s-plain.", family->what, form,
                  family->name);
    }
    qc_append(description, QC_DESCRIPTION_CAPACITY, " Items: %u.", parameters[QC_PROBE_ITEMS]);
    if (family->most_steps) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, " Steps: %u.", parameters[QC_PROBE_STEPS]);
    }
    if (!(family->traits & QC_PROBE_HAS_NO_LOCAL_SIZE)) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, " Local size: %ux%u.",
                  parameters[QC_PROBE_LOCAL_X], parameters[QC_PROBE_LOCAL_Y]);
    }
    if (parameters[QC_PROBE_SUBGROUP]) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, " Subgroup size: %u.",
                  parameters[QC_PROBE_SUBGROUP]);
    }
}

/* The least value first, and then ever smaller steps down, as in a binary search. */
static void lower(const qc_spec *spec, qc_probe_parameter parameter, uint32_t least,
                  uint32_t multiple, qc_shrinker shrinker) {
    const uint32_t value = spec->probe_parameters[parameter];
    for (uint32_t step = (value - least) / multiple; step > 0; step /= 2) {
        qc_spec candidate = *spec;
        candidate.probe_parameters[parameter] = value - step * multiple;
        qc_shrinker_offer(shrinker, candidate);
    }
}

static void shrink(const qc_spec *spec, qc_shrinker shrinker) {
    const qc_probe_family *family = qc_probe_family_of(spec->kernel);
    const uint32_t multiple = qc_probe_item_multiple(family);
    lower(spec, QC_PROBE_ITEMS, multiple, multiple, shrinker);
    if (family->most_steps) {
        lower(spec, QC_PROBE_STEPS, 1, 1, shrinker);
    }
    if (!(family->traits & QC_PROBE_HAS_NO_LOCAL_SIZE)) {
        lower(spec, QC_PROBE_LOCAL_Y, 1, 1, shrinker);
        lower(spec, QC_PROBE_LOCAL_X, 1, 1, shrinker);
    }
    lower(spec, QC_PROBE_VARIANT, family->least_variant, 1, shrinker);
    if (spec->probe_parameters[QC_PROBE_SUBGROUP]) {
        lower(spec, QC_PROBE_SUBGROUP, 0, spec->probe_parameters[QC_PROBE_SUBGROUP], shrinker);
    }
}

static uint64_t pipeline_variant(const qc_spec *spec) {
    const uint32_t *parameters = spec->probe_parameters;
    uint64_t key = qc_hash_number(0, parameters[QC_PROBE_LOCAL_X]);
    key = qc_hash_number(key, parameters[QC_PROBE_LOCAL_Y]);
    return qc_hash_number(key, parameters[QC_PROBE_SUBGROUP]);
}

const qc_case_op qc_case_probe = {
    .name = "probe",
    .kernel_op = QC_OP_PROBE,
    .tests_compiler = true,
    .may_be_constant = true,
    .options = QC_BIT(QC_OPTION_REPEAT),
    .parse = qc_probe_parse,
    .print = qc_probe_print,
    .normalize = qc_probe_normalize,
    .build = build,
    .fill = fill,
    .kinds = (const qc_generator_kind[]){{.since = 1, .generate = qc_probe_generate}, {0}},
    .facets = tell_facets,
    .describe = describe,
    .shrink = shrink,
    .sizes = qc_probe_sizes,
    .pipeline_variant = pipeline_variant,
};
