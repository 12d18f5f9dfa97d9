/* A probe's parameters in its name, such as n1000x8y8k2: letters with numbers, in any order. */
#include "cases/probes/families.h"
#include "util/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WORDS (1U << 25)
#define MAX_INVOCATIONS 1024
#define MAX_SUBGROUP_SIZE 128
#define MAX_WORK (UINT64_C(1) << 32)
/* Vulkan guarantees no maxComputeWorkgroupSubgroups, so a required size keeps to very few. */
#define MAX_SUBGROUPS 4

/* By qc_probe_parameter. */
static const char letters[] = "nxyskv";

typedef struct bounds {
    bool taken;
    uint32_t least, most;
} bounds;

static bounds bounds_of(const qc_probe_family *family, size_t parameter) {
    const bool sized = !(family->traits & QC_PROBE_HAS_NO_LOCAL_SIZE);
    const bounds all[QC_PROBE_PARAMETERS] = {
        [QC_PROBE_ITEMS] = {true, 1, MAX_WORDS},
        [QC_PROBE_LOCAL_X] = {sized, 1, MAX_INVOCATIONS},
        [QC_PROBE_LOCAL_Y] = {sized, 1, MAX_INVOCATIONS},
        [QC_PROBE_SUBGROUP] = {family->traits & QC_PROBE_HAS_SUBGROUP_SIZE, 0, MAX_SUBGROUP_SIZE},
        [QC_PROBE_STEPS] = {family->most_steps > 0, 1, family->most_steps},
        [QC_PROBE_VARIANT] = {family->most_variant > 0, family->least_variant,
                              family->most_variant},
    };
    return all[parameter];
}

static bool refuse_text(const qc_probe_family *family, const char *text, qc_error *error) {
    qc_error_set(error, "cannot read \"%.40s\": %s takes a number after each of the letters", text,
                 family->name);
    for (size_t parameter = 0; parameter < QC_PROBE_PARAMETERS; parameter++) {
        if (bounds_of(family, parameter).taken) {
            qc_append(error->text, sizeof error->text, " %c", letters[parameter]);
        }
    }
    qc_append(error->text, sizeof error->text, ", and each letter once at most");
    return false;
}

bool qc_probe_parse(const char *text, qc_spec *spec, qc_error *error) {
    const qc_probe_family *family = qc_probe_family_of(spec->kernel);
    if (!family) {
        return qc_error_set(error, "%s is of no family of probes that qconform knows",
                            spec->kernel->name);
    }
    qc_probe_set_defaults(family, spec->probe_parameters);
    uint32_t given = 0;
    do {
        const size_t parameter = strcspn(letters, (const char[]){*text, 0});
        if (parameter == QC_PROBE_PARAMETERS || !bounds_of(family, parameter).taken ||
            given & QC_BIT(parameter) || !isdigit((unsigned char)text[1])) {
            return refuse_text(family, text, error);
        }
        char *end = NULL;
        const unsigned long long value = strtoull(text + 1, &end, 10);
        spec->probe_parameters[parameter] = value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
        given |= QC_BIT(parameter);
        text = end + (end[0] == '_' && end[1] != 0);
    } while (*text);
    return true;
}

void qc_probe_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]) {
    const qc_probe_family *family = qc_probe_family_of(spec->kernel);
    text[0] = 0;
    for (size_t parameter = 0; parameter < QC_PROBE_PARAMETERS; parameter++) {
        const uint32_t value = spec->probe_parameters[parameter];
        const bool goes_without_saying = (parameter == QC_PROBE_LOCAL_Y && value == 1) ||
                                         (parameter == QC_PROBE_SUBGROUP && value == 0);
        if (bounds_of(family, parameter).taken && !goes_without_saying) {
            qc_append(text, QC_SHAPE_CAPACITY, "%c%u", letters[parameter], value);
        }
    }
}

/* What is wrong with parameters that are each within their bounds, or NULL. */
static const char *conflict(const qc_probe_family *family, const uint32_t *parameters) {
    const qc_probe_problem *problem = qc_probe_problem_find(family->name);
    const uint64_t items = parameters[QC_PROBE_ITEMS];
    const uint32_t invocations = parameters[QC_PROBE_LOCAL_X] * parameters[QC_PROBE_LOCAL_Y];
    const uint32_t subgroup = parameters[QC_PROBE_SUBGROUP];
    if (items % qc_probe_item_multiple(family) != 0) {
        return "n must be a multiple of 64";
    }
    if (invocations > MAX_INVOCATIONS) {
        return "x times y is past the limit of 1024";
    }
    if (subgroup && ((subgroup & (subgroup - 1)) || invocations > MAX_SUBGROUPS * subgroup)) {
        return "s must be a power of two, and at least a quarter of x times y";
    }
    if (items * qc_probe_words(problem->input, parameters) > MAX_WORDS ||
        items * qc_probe_words(problem->output, parameters) > MAX_WORDS) {
        return "its input or its output is past the limit of 2^25 words";
    }
    return items * parameters[QC_PROBE_STEPS] > MAX_WORK ? "n times k is past the limit of 2^32"
                                                         : NULL;
}

bool qc_probe_normalize(qc_spec *spec, qc_error *error) {
    const qc_probe_family *family = qc_probe_family_of(spec->kernel);
    for (size_t parameter = 0; parameter < QC_PROBE_PARAMETERS; parameter++) {
        const bounds allowed = bounds_of(family, parameter);
        const uint32_t value = spec->probe_parameters[parameter];
        if (allowed.taken && (value < allowed.least || value > allowed.most)) {
            return qc_error_set(error, "%c must be from %u to %u", letters[parameter],
                                allowed.least, allowed.most);
        }
    }
    const char *what = conflict(family, spec->probe_parameters);
    if (what) {
        qc_error_set(error, "%s", what);
    }
    return !what;
}
