#include "harness/python/importer.h"

#include "harness/python/interpreter.h"

bool qc_import_model(const char *model, const char *folder, qc_node_sink *sink, void *user,
                     qc_error *error) {
    qc_python python = {0};
    qc_message message = {0};
    json_t *nodes = NULL;
    bool good = qc_python_start(&python, "qconform.importer", error);
    if (good) {
        json_t *arguments = json_pack("[oo]", qc_python_path(model), qc_python_path(folder));
        good = qc_python_call(&python, "write_layers", arguments, &nodes, &message) == QC_OK ||
               qc_error_set(error, "%s", message.text);
    }
    qc_python_end(&python);
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        sink(user, &(qc_imported_node){qc_json_text(node, "name"), qc_json_text(node, "op"),
                                       qc_json_text(node, "folder"), qc_json_text(node, "reason")});
    }
    json_decref(nodes);
    return good || qc_error_set(error, "cannot import %s: %s", model, error->text);
}
