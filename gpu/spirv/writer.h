/* Writing a SPIR-V module: instructions go to their sections in any order, and are joined last. */
#ifndef QC_GPU_SPIRV_WRITER_H
#define QC_GPU_SPIRV_WRITER_H

#include "gpu/spirv/module.h"

/* Start from zeros, and free `data`. */
typedef struct qc_spirv_words {
    uint32_t *data;
    size_t count, capacity;
} qc_spirv_words;

/* Expands to the two arguments `operands, count`. */
#define QC_WORDS(...)                                                                              \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

void qc_spirv_append(qc_spirv_words *to, const uint32_t *words, size_t count);

/* Appends one instruction, and returns `result`. A type or a result of 0 is left out. */
uint32_t qc_spirv_put(qc_spirv_words *to, uint32_t opcode, uint32_t type, uint32_t result,
                      const uint32_t *operands, size_t count);

/* In the order of the specification's logical layout. */
typedef enum qc_spirv_section {
    QC_SPIRV_CAPABILITIES,
    QC_SPIRV_EXTENSIONS,
    QC_SPIRV_IMPORTS,
    QC_SPIRV_MEMORY_MODEL,
    QC_SPIRV_ENTRY_POINTS,
    QC_SPIRV_EXECUTION_MODES,
    QC_SPIRV_DEBUG,
    QC_SPIRV_ANNOTATIONS,
    QC_SPIRV_GLOBALS, /* types, constants, and variables outside functions */
    /* Operations on specialization constants. The validation layer folds them with spirv-opt, which
     * breaks a module that has a constant of the result's value further down. */
    QC_SPIRV_CONSTANT_OPERATIONS,
    QC_SPIRV_FUNCTIONS,
    QC_SPIRV_SECTION_COUNT
} qc_spirv_section;

/* Start with the version, and the rest zero. */
typedef struct qc_spirv_writer {
    uint32_t version; /* as the header has it: 0x10300 is 1.3 */
    uint32_t last_id;
    qc_spirv_words sections[QC_SPIRV_SECTION_COUNT];
} qc_spirv_writer;

/* A writer that holds all of a module but its functions. */
qc_spirv_writer qc_spirv_writer_from(const qc_spirv_module *module);

static inline uint32_t qc_spirv_new_id(qc_spirv_writer *writer) {
    return ++writer->last_id;
}

/* Each of these four writes its instruction only if the module lacks an equal one. */
void qc_spirv_capability(qc_spirv_writer *writer, uint32_t capability);
void qc_spirv_extension(qc_spirv_writer *writer, const char *name);

/* The id of the instruction set GLSL.std.450. */
uint32_t qc_spirv_import_glsl(qc_spirv_writer *writer);

/* The id of a type, for which `type` is 0, or of a constant. Use qc_spirv_put for one that needs
 * an id of its own, such as a decorated struct or a specialization constant. */
uint32_t qc_spirv_declare(qc_spirv_writer *writer, uint32_t opcode, uint32_t type,
                          const uint32_t *operands, size_t count);

/* A compute entry point named main, with the variables of its interface. */
void qc_spirv_entry_point(qc_spirv_writer *writer, uint32_t function, const uint32_t *variables,
                          size_t count);

/* `words` is the decoration and its literals. */
void qc_spirv_decorate(qc_spirv_writer *writer, uint32_t id, const uint32_t *words, size_t count);

void qc_spirv_set_name(qc_spirv_writer *writer, uint32_t id, const char *name);

/* The whole module. The writer stays as it is. */
qc_spirv_words qc_spirv_finish(const qc_spirv_writer *writer);
void qc_spirv_writer_free(qc_spirv_writer *writer);

#endif
