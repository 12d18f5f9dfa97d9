#include "cases/given/given.h"
#include "cases/matrix/benchdnn.h"
#include "cases/op.h"
#include "harness/commands/commands.h"
#include "harness/output/output.h"
#include "harness/python/importer.h"
#include "util/files.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

#define SHAPES_FILE "shapes.txt"

typedef struct import_state {
    const char *staging;
    char *shapes; /* the text of their file */
    size_t written, left_out;
} import_state;

static void leave_out(import_state *self, const qc_imported_node *node, const char *reason) {
    char *line = qc_format("Left out %s (%s): %s", node->name, node->op, reason);
    qc_text_print(stdout, line);
    putchar('\n');
    free(line);
    self->left_out++;
}

static void add_shape(import_state *self, const qc_spec *spec, const char *folder) {
    if (!spec->op->take_shape) {
        return;
    }
    const qc_user_shape listed = {spec->shape, qc_spec_is_linear(spec),
                                  (spec->schemes & QC_SCHEME_BATCHED_WEIGHTS) != 0};
    char shape[QC_SHAPE_CAPACITY];
    qc_user_shape_print(&listed, shape);
    qc_replace(&self->shapes, "%s--%s %s_n\"%s\"\n", self->shapes,
               listed.is_product ? "matmul" : spec->op->name, shape, folder);
}

/* One layer that --data refuses would keep all the others from running. */
static void check_layer(import_state *self, const qc_imported_node *node) {
    char *folder = qc_format("%s/%s", self->staging, node->folder);
    qc_given given;
    qc_error error;
    if (qc_given_read(folder, &given, &error)) {
        self->written++;
        add_shape(self, &given.whole.spec, node->folder);
    } else {
        leave_out(self, node, error.text + strnlen(error.text, strlen(folder) + 1));
        qc_folder_remove(folder);
    }
    qc_given_free(&given);
    free(folder);
}

static void take_node(void *user, const qc_imported_node *node) {
    if (node->folder) {
        check_layer(user, node);
    } else {
        leave_out(user, node, node->reason);
    }
}

static int import(const qc_options *options) {
    const char *model = options->arguments.items[0];
    qc_error error;
    qc_output *output = qc_output_open(options->out, QC_OUTPUT_LAYERS, &error);
    import_state self = {.staging = output ? qc_output_stage(output, &error) : NULL,
                         .shapes = qc_duplicate("")};
    const bool good =
        self.staging && qc_import_model(model, self.staging, take_node, &self, &error) &&
        (self.written > 0 ||
         qc_error_set(&error, "%s has no quantized layer that qconform can run", model)) &&
        qc_file_write(self.staging, NULL, SHAPES_FILE, qc_write_text, self.shapes, &error) &&
        qc_output_commit(output, &error);
    qc_output_close(output);
    free(self.shapes);
    if (!good) {
        return qc_refuse(&error);
    }
    printf("Wrote %zu layer%s, and left out %zu. To run them: qconform run --data ", self.written,
           self.written == 1 ? "" : "s", self.left_out);
    qc_text_print_shell(stdout, options->out);
    putchar('\n');
    return QC_EXIT_OK;
}

const qc_command_row qc_command_import = {
    .name = "import",
    .usage = "MODEL [--out DIR]",
    .summary = "write the quantized layers of an ONNX model, for --data",
    .details =
        "Reads a model in the operator form or the quantize-dequantize form, or one with dynamic "
        "quantization or 4-bit weights. Writes a folder "
        "for each conv, transposed conv, matrix product, add and conversion, with its real weights "
        "and scales and with drawn inputs, and the shapes for --shapes as shapes.txt. Lists each "
        "layer that it leaves out, with the reason. It needs Python with the package onnx: "
        "python3, or the interpreter that QCONFORM_PYTHON names.",
    .groups = QC_GROUP_OUT,
    .least_arguments = 1,
    .most_arguments = 1,
    .default_out = "qconform-import",
    .main = import,
};
