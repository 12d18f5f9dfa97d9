#include "gpu/spirv/writer.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

void qc_spirv_append(qc_spirv_words *to, const uint32_t *words, size_t count) {
    if (count == 0) {
        return;
    }
    if (to->count + count > to->capacity) {
        const size_t capacity = 2 * (to->count + count);
        to->data = qc_allocated(realloc(to->data, capacity * sizeof *words));
        to->capacity = capacity;
    }
    memcpy(to->data + to->count, words, count * sizeof *words);
    to->count += count;
}

static void append_text(qc_spirv_words *to, const char *text) {
    const size_t length = strlen(text);
    for (size_t at = 0; at <= length; at += 4) {
        uint32_t word = 0;
        memcpy(&word, text + at, length - at < 4 ? length - at : 4);
        qc_spirv_append(to, &word, 1);
    }
}

/* Returns where the instruction starts, for end_instruction. */
static size_t begin_instruction(qc_spirv_words *to, uint32_t opcode) {
    qc_spirv_append(to, &opcode, 1);
    return to->count - 1;
}

static void end_instruction(qc_spirv_words *to, size_t start) {
    to->data[start] |= (uint32_t)(to->count - start) << SpvWordCountShift;
}

uint32_t qc_spirv_put(qc_spirv_words *to, uint32_t opcode, uint32_t type, uint32_t result,
                      const uint32_t *operands, size_t count) {
    const size_t start = begin_instruction(to, opcode);
    qc_spirv_append(to, &type, type != 0);
    qc_spirv_append(to, &result, result != 0);
    qc_spirv_append(to, operands, count);
    end_instruction(to, start);
    return result;
}

static qc_spirv_section section_of(uint32_t opcode) {
    switch (opcode) {
    case SpvOpCapability:
        return QC_SPIRV_CAPABILITIES;
    case SpvOpExtension:
        return QC_SPIRV_EXTENSIONS;
    case SpvOpExtInstImport:
        return QC_SPIRV_IMPORTS;
    case SpvOpMemoryModel:
        return QC_SPIRV_MEMORY_MODEL;
    case SpvOpEntryPoint:
        return QC_SPIRV_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return QC_SPIRV_EXECUTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
        return QC_SPIRV_DEBUG;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        return QC_SPIRV_ANNOTATIONS;
    default:
        return QC_SPIRV_GLOBALS;
    }
}

qc_spirv_writer qc_spirv_writer_from(const qc_spirv_module *module) {
    qc_spirv_writer writer = {.version = module->code[QC_SPIRV_VERSION_WORD],
                              .last_id = module->bound - 1};
    for (const uint32_t *at = module->first; at < module->functions; at = qc_spirv_next(at)) {
        qc_spirv_append(&writer.sections[section_of(at[0] & SpvOpCodeMask)], at,
                        qc_spirv_next(at) - at);
    }
    return writer;
}

/* The id of an equal instruction in its section, or else of a new one; 0 unless `has_result`. */
static uint32_t put_once(qc_spirv_writer *writer, uint32_t opcode, uint32_t type, bool has_result,
                         const uint32_t *operands, size_t count) {
    qc_spirv_words *section = &writer->sections[section_of(opcode)];
    const size_t skipped = 1 + (type != 0) + has_result;
    const uint32_t head = (uint32_t)(skipped + count) << SpvWordCountShift | opcode;
    for (size_t at = 0; at < section->count; at += section->data[at] >> SpvWordCountShift) {
        const uint32_t *known = section->data + at;
        if (known[0] == head && (!type || known[1] == type) &&
            (count == 0 || memcmp(known + skipped, operands, count * sizeof *operands) == 0)) {
            return has_result ? known[skipped - 1] : 0;
        }
    }
    return qc_spirv_put(section, opcode, type, has_result ? qc_spirv_new_id(writer) : 0, operands,
                        count);
}

static uint32_t put_text_once(qc_spirv_writer *writer, uint32_t opcode, bool has_result,
                              const char *text) {
    qc_spirv_words words = {0};
    append_text(&words, text);
    const uint32_t id = put_once(writer, opcode, 0, has_result, words.data, words.count);
    free(words.data);
    return id;
}

void qc_spirv_capability(qc_spirv_writer *writer, uint32_t capability) {
    put_once(writer, SpvOpCapability, 0, false, &capability, 1);
}

void qc_spirv_extension(qc_spirv_writer *writer, const char *name) {
    put_text_once(writer, SpvOpExtension, false, name);
}

uint32_t qc_spirv_import_glsl(qc_spirv_writer *writer) {
    return put_text_once(writer, SpvOpExtInstImport, true, "GLSL.std.450");
}

uint32_t qc_spirv_declare(qc_spirv_writer *writer, uint32_t opcode, uint32_t type,
                          const uint32_t *operands, size_t count) {
    return put_once(writer, opcode, type, true, operands, count);
}

void qc_spirv_entry_point(qc_spirv_writer *writer, uint32_t function, const uint32_t *variables,
                          size_t count) {
    qc_spirv_words *section = &writer->sections[QC_SPIRV_ENTRY_POINTS];
    const size_t start = begin_instruction(section, SpvOpEntryPoint);
    qc_spirv_append(section, QC_WORDS(SpvExecutionModelGLCompute, function));
    append_text(section, "main");
    qc_spirv_append(section, variables, count);
    end_instruction(section, start);
}

void qc_spirv_decorate(qc_spirv_writer *writer, uint32_t id, const uint32_t *words, size_t count) {
    qc_spirv_put(&writer->sections[QC_SPIRV_ANNOTATIONS], SpvOpDecorate, 0, id, words, count);
}

void qc_spirv_set_name(qc_spirv_writer *writer, uint32_t id, const char *name) {
    qc_spirv_words *section = &writer->sections[QC_SPIRV_DEBUG];
    const size_t start = begin_instruction(section, SpvOpName);
    qc_spirv_append(section, &id, 1);
    append_text(section, name);
    end_instruction(section, start);
}

qc_spirv_words qc_spirv_finish(const qc_spirv_writer *writer) {
    qc_spirv_words module = {0};
    qc_spirv_append(&module, QC_WORDS(SpvMagicNumber, writer->version, 0, writer->last_id + 1, 0));
    for (int section = 0; section < QC_SPIRV_SECTION_COUNT; section++) {
        qc_spirv_append(&module, writer->sections[section].data, writer->sections[section].count);
    }
    return module;
}

void qc_spirv_writer_free(qc_spirv_writer *writer) {
    for (int section = 0; section < QC_SPIRV_SECTION_COUNT; section++) {
        free(writer->sections[section].data);
    }
    *writer = (qc_spirv_writer){0};
}
