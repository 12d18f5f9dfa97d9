/* qc_select: from options to cases. */
#include "harness/selection/selection.h"

#include "harness/selection/data_folders.h"
#include "harness/selection/shape_files.h"
#include "harness/selection/shard.h"
#include "reports/lists/csv.h"
#include "util/memory.h"
#include "util/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* No kernel has more layout pairs. */
#define LAYOUT_PAIRS 64

typedef struct gathering {
    const qc_options *options;
    const qc_catalogue *catalogue;
    qc_selection *selection;
    qc_data_folders folders;
    uint32_t shape_number;
} gathering;

static const char *const suite_names[] = {
    [QC_SUITE_SMOKE] = "smoke", [QC_SUITE_STANDARD] = "standard", [QC_SUITE_FULL] = "full"};

static bool is_glob(const char *argument) {
    return strpbrk(argument, "*?[") != NULL;
}

#define SUITE_COUNT QC_COUNT(suite_names)

/* The newest version that is asked of each suite, or 0. */
typedef struct suite_versions {
    uint32_t of[SUITE_COUNT];
} suite_versions;

static uint32_t read_version(const char *text) {
    for (uint32_t version = 1; version <= QC_SUITE_VERSION; version++) {
        char spelled[16];
        (void)snprintf(spelled, sizeof spelled, "@%u", version);
        if (strcmp(text, spelled) == 0) {
            return version;
        }
    }
    return 0;
}

static bool read_suite(const char *text, uint32_t bare_version, suite_versions *asked,
                       qc_error *error) {
    size_t length = strcspn(text, "@");
    for (qc_suite suite = 0; suite < SUITE_COUNT; suite++) {
        const char *name = suite_names[suite];
        if (strlen(name) == length && !strncmp(text, name, length)) {
            uint32_t version = text[length] ? read_version(text + length) : bare_version;
            asked->of[suite] = version > asked->of[suite] ? version : asked->of[suite];
            return version != 0 ||
                   qc_error_set(error,
                                "there is no suite \"%s\" in this release, only %s@1 to %s@%d",
                                text, name, name, QC_SUITE_VERSION);
        }
    }
    return qc_error_set(error, "there is no suite \"%s\": choose smoke, standard or full", text);
}

/* Those of --suite, or else the default one. */
static bool read_suites(const qc_options *options, uint32_t bare_version, suite_versions *asked,
                        qc_error *error) {
    if (!read_suite(options->default_suite ? options->default_suite : "standard", bare_version,
                    asked, error)) {
        return false;
    }
    if (options->suites.count) {
        *asked = (suite_versions){0};
    }
    for (size_t i = 0; i < options->suites.count; i++) {
        if (!read_suite(options->suites.items[i], bare_version, asked, error)) {
            return false;
        }
    }
    return true;
}

/* By each glob's text up to its first special character. With no glob, any kernel may. */
static bool may_match(void *user, const qc_case_op *op, const qc_kernel *kernel) {
    const qc_strings *arguments = &((const gathering *)user)->options->arguments;
    char start[QC_NAME_CAPACITY];
    const size_t length = (size_t)snprintf(start, sizeof start, "%s.%s.", op->name, kernel->name);
    bool has_glob = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *glob = arguments->items[i];
        const size_t plain = strcspn(glob, "*?[\\");
        if (is_glob(glob) && strncmp(glob, start, plain < length ? plain : length) == 0) {
            return true;
        }
        has_glob |= is_glob(glob);
    }
    return !has_glob;
}

static void add_case(void *user, const qc_spec *spec) {
    qc_selection_add(((gathering *)user)->selection, spec);
}

/* A larger suite holds a smaller one of the same or an earlier version. */
static void add_suites(gathering *self, const suite_versions *asked, bool alone) {
    uint32_t held = 0;
    for (size_t suite = SUITE_COUNT; suite-- > 0;) {
        if (asked->of[suite] > held) {
            self->selection->suite = alone && held == 0 ? suite_names[suite] : NULL;
            held = asked->of[suite];
            qc_suite_generate_wanted(self->catalogue, suite, held, may_match, add_case, self);
        }
    }
}

static bool has_room(const gathering *self, qc_error *error) {
    return self->selection->count <= QC_MAX_CASES ||
           qc_error_set(error, "more than %d cases are selected", QC_MAX_CASES);
}

static bool add_name(gathering *self, const char *name, qc_error *error) {
    qc_spec spec;
    if (!qc_spec_parse(self->catalogue, name, &spec, error)) {
        return false;
    }
    qc_data_folders_take(&self->folders, &spec, self->selection);
    return has_room(self, error);
}

static bool add_listed(void *user, const qc_line *line, qc_status status, qc_error *error) {
    (void)status;
    return add_name(user, line->text, error);
}

static qc_shape_fate add_shape(void *user, const qc_user_shape *listed, const char *layer,
                               qc_error *error) {
    gathering *self = user;
    const qc_strings *variants = &self->options->shape_options;
    const size_t earlier = self->selection->count;
    const uint32_t first = self->shape_number++;
    qc_shape_request request = {self->catalogue, self->selection->version, *listed, NULL, 0};
    qc_shape_fate best = QC_SHAPE_PAST_LIMITS;
    for (size_t variant = 0; variant == 0 || variant < variants->count; variant++) {
        request.options = variants->count ? variants->items[variant] : NULL;
        for (uint32_t i = 0; i < (self->options->every_layout ? LAYOUT_PAIRS : 1); i++) {
            request.rotation = first + i;
            const qc_shape_fate fate =
                qc_shape_generate(&request, qc_selection_add, self->selection, error);
            best = fate < best ? fate : best;
        }
    }
    qc_selection_set_origin(self->selection, earlier, layer);
    return has_room(self, error) ? best : QC_SHAPE_ONE_TOO_MANY;
}

static bool add_default_shapes(gathering *self, const char *const *shapes, qc_error *error) {
    for (; *shapes; shapes++) {
        qc_user_shape listed = {0};
        qc_shape *shape = &listed.shape;
        bool read = qc_shape_parse(*shapes, shape, error) == QC_SHAPE_OK;
        shape->batch = self->options->batch ? (int32_t)self->options->batch : shape->batch;
        if (!read || add_shape(self, &listed, "", error) >= QC_SHAPE_PAST_LIMITS) {
            return qc_error_set(error, "%s: %s", *shapes, error->text);
        }
    }
    return true;
}

static bool check_shape_options(const qc_options *options, qc_error *error) {
    for (size_t i = 0; i < options->shape_options.count; i++) {
        const char *text = options->shape_options.items[i];
        if (!qc_shape_options_check(text, error)) {
            return qc_error_set(error, "--shape-options %.100s: %s", text, error->text);
        }
    }
    return options->shapes.count || !(options->shapes_as || options->shape_options.count) ||
           qc_error_set(error, "--shapes-as and --shape-options apply only to --shapes");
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
        good = qc_csv_read(options->caselists.items[i], add_listed, self, error);
    }
    good = good &&
           qc_data_folders_select(&self->folders, options, self->catalogue, self->selection, error);
    qc_data_folders_free(&self->folders);
    for (size_t i = 0; good && i < options->programs.count; i++) {
        const size_t earlier = self->selection->count;
        const char *path = options->programs.items[i];
        good = qc_selection_add_program_file(self->selection, self->catalogue, path, error);
        qc_selection_set_origin(self->selection, earlier, path);
    }
    for (size_t i = 0; good && i < options->shapes.count; i++) {
        self->shape_number = 0;
        good = qc_shapes_read(options->shapes.items[i], options->shapes_as, (int32_t)options->batch,
                              add_shape, self, error);
    }
    return good;
}

static bool gather(gathering *self, const char *const *default_shapes, uint32_t bare_version,
                   qc_error *error) {
    const qc_options *options = self->options;
    suite_versions asked = {0};
    if (!read_suites(options, bare_version, &asked, error) ||
        !check_shape_options(options, error)) {
        return false;
    }
    uint32_t *version = &self->selection->version;
    for (size_t suite = 0; suite < SUITE_COUNT; suite++) {
        *version = asked.of[suite] > *version ? asked.of[suite] : *version;
    }
    if (!add_own_cases(self, error)) {
        return false;
    }
    bool own = self->selection->count || options->caselists.count || options->shapes.count ||
               options->data.count;
    if (!own && !options->suites.count && !options->default_suite && default_shapes) {
        return add_default_shapes(self, default_shapes, error);
    }
    if ((options->batch || (options->every_layout && !options->data.count)) &&
        !options->shapes.count) {
        return qc_error_set(
            error, "--mb and --every-layout apply only to --shapes, and the latter to --data too");
    }
    if (!own || options->suites.count) {
        add_suites(self, &asked, !own);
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
        selection->folder_count = 0;
        free(kept);
    }
}

static void take_shard(qc_shard shard, qc_selection *selection) {
    /* The pipeline key may change between releases, but a case's shard must not. */
    qc_request *keyed = qc_allocate(selection->count, sizeof *keyed);
    for (size_t i = 0; i < selection->count; i++) {
        keyed[i] = selection->requests[i];
        keyed[i].pipeline = keyed[i].shard_key;
    }
    uint32_t *assigned = qc_shards_assign(keyed, selection->count, shard.count);
    free(keyed);
    bool *kept = qc_allocate(selection->count, sizeof *kept);
    qc_dictionary others = {0};
    for (size_t i = 0; i < selection->count; i++) {
        kept[i] = assigned[i] + 1 == shard.index;
        if (!kept[i]) {
            qc_dictionary_add(&others, selection->requests[i].name);
        }
    }
    qc_selection_keep(selection, kept);
    selection->other_shards = others;
    free(kept);
    free(assigned);
}

bool qc_select(const qc_options *options, const qc_catalogue *catalogue,
               const char *const *default_shapes, uint32_t bare_version, qc_selection *selection,
               qc_error *error) {
    gathering self = {.options = options, .catalogue = catalogue, .selection = selection};
    if (bare_version < 1 || bare_version > QC_SUITE_VERSION) {
        return qc_error_set(error, "this release has no version %u of the suites, only 1 to %d",
                            bare_version, QC_SUITE_VERSION);
    }
    if (!gather(&self, default_shapes, bare_version, error)) {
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
