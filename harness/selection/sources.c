/* qc_select: from options to cases. */
#include "harness/selection/selection.h"

#include "harness/selection/shape_files.h"
#include "harness/selection/shard.h"
#include "reports/lists/rows.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* No kernel has more layout pairs. */
#define LAYOUT_PAIRS 64

typedef struct gathering {
    const qc_options *options;
    const qc_catalogue *catalogue;
    qc_selection *selection;
    uint32_t shape_number;
    size_t unsupported_shapes;
    bool supported;
} gathering;

static const char *const suite_names[] = {
    [QC_SUITE_SMOKE] = "smoke", [QC_SUITE_STANDARD] = "standard", [QC_SUITE_FULL] = "full"};

static bool is_glob(const char *argument) {
    return strpbrk(argument, "*?[") != NULL;
}

static bool read_suite(const char *text, qc_suite *suite, qc_error *error) {
    size_t length = strcspn(text, "@");
    char version[16];
    (void)snprintf(version, sizeof version, "@%d", QC_SUITE_VERSION);
    for (qc_suite each = 0; each < QC_COUNT(suite_names); each++) {
        if (strlen(suite_names[each]) == length && !strncmp(text, suite_names[each], length)) {
            *suite = each;
            return !text[length] || strcmp(text + length, version) == 0 ||
                   qc_error_set(error, "there is no suite \"%s\" in this release, only %s%s", text,
                                suite_names[*suite], version);
        }
    }
    return qc_error_set(error, "there is no suite \"%s\": choose smoke, standard or full", text);
}

static bool add_name(gathering *self, const char *name, qc_error *error) {
    qc_spec spec;
    qc_message message;
    if (!qc_spec_parse(self->catalogue, name, &spec, &message)) {
        return qc_error_set(error, "%s", message.text);
    }
    qc_selection_add(self->selection, &spec);
    return self->selection->count <= QC_MAX_CASES ||
           qc_error_set(error, "more than %d cases are selected", QC_MAX_CASES);
}

static bool add_listed(void *user, const qc_line *line, qc_status status, qc_error *error) {
    (void)status;
    return add_name(user, line->text, error);
}

static void add_shape_case(void *user, const qc_spec *spec) {
    gathering *self = user;
    self->supported = true;
    qc_selection_add(self->selection, spec);
}

static bool add_shape(void *user, const qc_shape *shape, qc_message *message) {
    gathering *self = user;
    uint32_t first = self->shape_number++;
    self->supported = false;
    for (uint32_t i = 0; i < (self->options->every_layout ? LAYOUT_PAIRS : 1); i++) {
        if (!qc_shape_generate(self->catalogue, shape, first + i, add_shape_case, self, message)) {
            return false;
        }
    }
    self->unsupported_shapes += !self->supported;
    qc_message_set(message, "more than %d cases are selected", QC_MAX_CASES);
    return self->selection->count <= QC_MAX_CASES;
}

static bool add_default_shapes(gathering *self, const char *const *shapes, qc_error *error) {
    for (; *shapes; shapes++) {
        qc_shape shape = {0};
        qc_message message;
        bool read = qc_shape_parse(*shapes, &shape, &message) == QC_SHAPE_OK;
        shape.batch = self->options->batch ? (int32_t)self->options->batch : shape.batch;
        if (!read || !add_shape(self, &shape, &message)) {
            return qc_error_set(error, "%s: %s", *shapes, message.text);
        }
    }
    return true;
}

/* Every source but the suites. */
static bool add_own_cases(gathering *self, qc_error *error) {
    const qc_options *options = self->options;
    bool good = true;
    for (size_t i = 0; good && i < options->arguments.count; i++) {
        const char *argument = options->arguments.items[i];
        good = is_glob(argument) || add_name(self, argument, error);
    }
    for (size_t i = 0; good && i < options->caselists.count; i++) {
        good = qc_rows_read(options->caselists.items[i], add_listed, self, error);
    }
    for (size_t i = 0; good && i < options->shapes.count; i++) {
        self->shape_number = 0;
        good = qc_shapes_read(options->shapes.items[i], (int32_t)options->batch, add_shape, self,
                              error);
    }
    if (good && self->unsupported_shapes) {
        qc_note("shapes that no kernel of this backend supports: %zu", self->unsupported_shapes);
    }
    return good;
}

static bool gather(gathering *self, const char *const *default_shapes, qc_error *error) {
    const qc_options *options = self->options;
    qc_suite suite = QC_SUITE_STANDARD;
    if (options->default_suite && !read_suite(options->default_suite, &suite, error)) {
        return false;
    }
    /* Each suite holds the smaller ones. */
    for (size_t i = 0; i < options->suites.count; i++) {
        qc_suite named = suite;
        if (!read_suite(options->suites.items[i], &named, error)) {
            return false;
        }
        suite = i == 0 || named > suite ? named : suite;
    }
    if (!add_own_cases(self, error)) {
        return false;
    }
    bool own = self->selection->count || options->caselists.count || options->shapes.count;
    if (!own && !options->suites.count && !options->default_suite && default_shapes) {
        return add_default_shapes(self, default_shapes, error);
    }
    if ((options->batch || options->every_layout) && !options->shapes.count) {
        return qc_error_set(error, "--mb and --every-layout apply only to --shapes");
    }
    if (!own || options->suites.count) {
        qc_suite_generate(self->catalogue, suite, qc_selection_add, self->selection);
        self->selection->suite = own ? NULL : suite_names[suite];
    }
    return true;
}

static void filter(const qc_strings *arguments, qc_selection *selection) {
    bool *kept = NULL;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *glob = arguments->items[i];
        if (!is_glob(glob)) {
            continue;
        }
        kept = kept ? kept : qc_allocate(selection->count, sizeof *kept);
        bool matched = false;
        for (size_t j = 0; j < selection->count; j++) {
            if (fnmatch(glob, selection->requests[j].name, 0) == 0) {
                kept[j] = matched = true;
            }
        }
        if (!matched) {
            qc_note("\"%s\" matches no case of %s", glob,
                    selection->suite ? selection->suite : "the selection");
        }
    }
    if (kept) {
        qc_selection_keep(selection, kept);
        selection->suite = NULL;
        free(kept);
    }
}

static void take_shard(qc_shard shard, qc_selection *selection) {
    uint32_t *assigned = qc_shards_assign(selection->requests, selection->count, shard.count);
    bool *kept = qc_allocate(selection->count, sizeof *kept);
    for (size_t i = 0; i < selection->count; i++) {
        kept[i] = assigned[i] + 1 == shard.index;
    }
    qc_selection_keep(selection, kept);
    free(kept);
    free(assigned);
}

bool qc_select(const qc_options *options, const qc_catalogue *catalogue,
               const char *const *default_shapes, qc_selection *selection, qc_error *error) {
    gathering self = {.options = options, .catalogue = catalogue, .selection = selection};
    if (!gather(&self, default_shapes, error)) {
        return false;
    }
    filter(&options->arguments, selection);
    if (selection->count == 0) {
        return qc_error_set(error, "no case is selected");
    }
    for (size_t i = 0; i < selection->count; i++) {
        qc_name_set_add(&selection->whole, selection->requests[i].name);
    }
    if (options->shard.count) {
        take_shard(options->shard, selection);
    }
    return true;
}
