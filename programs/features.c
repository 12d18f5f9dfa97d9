#include "programs/features.h"

const char *const qc_program_feature_names[QC_PROGRAM_FEATURE_COUNT] = {
    [QC_NEEDS_INT8] = "shaderInt8",
    [QC_NEEDS_INT16] = "shaderInt16",
    [QC_NEEDS_INT64] = "shaderInt64",
    [QC_NEEDS_FLOAT16] = "shaderFloat16",
    [QC_NEEDS_STORAGE_8] = "storageBuffer8BitAccess",
    [QC_NEEDS_STORAGE_16] = "storageBuffer16BitAccess",
    [QC_NEEDS_DOT_PRODUCT] = "shaderIntegerDotProduct",
    [QC_NEEDS_ADDRESSES] = "bufferDeviceAddress",
    [QC_NEEDS_ZEROED_SHARED] = "shaderZeroInitializeWorkgroupMemory",
    [QC_NEEDS_LOCAL_SIZE_ID] = "maintenance4",
    [QC_NEEDS_MEMORY_MODEL] = "vulkanMemoryModel",
    [QC_NEEDS_BUFFER_ATOMICS_64] = "shaderBufferInt64Atomics",
    [QC_NEEDS_SHARED_ATOMICS_64] = "shaderSharedInt64Atomics",
    [QC_NEEDS_SUBGROUP_TYPES] = "shaderSubgroupExtendedTypes",
    [QC_NEEDS_SUBGROUP_ARITHMETIC] = "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
    [QC_NEEDS_SUBGROUP_CLUSTERS] = "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
    [QC_NEEDS_SUBGROUP_SHUFFLE] = "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
    [QC_NEEDS_SUBGROUP_RELATIVE] = "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
    [QC_NEEDS_SUBGROUP_BALLOT] = "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    [QC_NEEDS_SUBGROUP_VOTE] = "VK_SUBGROUP_FEATURE_VOTE_BIT",
    [QC_NEEDS_SUBGROUP_QUAD] = "VK_SUBGROUP_FEATURE_QUAD_BIT",
};

uint32_t qc_type_features(qc_value_type type) {
    switch (type.bits) {
    case 8:
        return QC_NEEDS(INT8);
    case 16:
        return type.kind == QC_SCALAR_FLOAT ? QC_NEEDS(FLOAT16) : QC_NEEDS(INT16);
    case 64:
        return QC_NEEDS(INT64);
    default:
        return 0;
    }
}

uint32_t qc_storage_features(qc_value_type type) {
    return (type.bits == 8 ? QC_NEEDS(STORAGE_8) : 0) |
           (type.bits == 16 ? QC_NEEDS(STORAGE_16) : 0);
}

uint32_t qc_subgroup_features(qc_opcode opcode, uint32_t number) {
    switch (opcode) {
    case QC_DO_GROUP_SHUFFLE:
    case QC_DO_GROUP_SHUFFLE_XOR:
        return QC_NEEDS(SUBGROUP_SHUFFLE);
    case QC_DO_GROUP_SHUFFLE_UP:
    case QC_DO_GROUP_SHUFFLE_DOWN:
        return QC_NEEDS(SUBGROUP_RELATIVE);
    case QC_DO_GROUP_QUAD_BROADCAST:
    case QC_DO_GROUP_QUAD_SWAP:
        return QC_NEEDS(SUBGROUP_QUAD);
    case QC_DO_GROUP_ELECT:
        return 0;
    case QC_DO_GROUP_ALL:
    case QC_DO_GROUP_ANY:
    case QC_DO_GROUP_ALL_EQUAL:
        return QC_NEEDS(SUBGROUP_VOTE);
    default:
        if (opcode > QC_DO_GROUP_F_MAX) {
            return QC_NEEDS(SUBGROUP_BALLOT);
        }
        return number ? QC_NEEDS(SUBGROUP_CLUSTERS) : QC_NEEDS(SUBGROUP_ARITHMETIC);
    }
}

static uint32_t instruction_features(const qc_program *program, const qc_instruction *instruction) {
    const qc_opcode opcode = instruction->opcode;
    const qc_value_type type = instruction->type;
    const qc_value_type first =
        instruction->operand_count ? qc_operand_type(program, instruction, 0) : type;
    uint32_t features = qc_type_features(type);
    features |= instruction->modifiers & QC_MODIFIER(ADDRESS) ? QC_NEEDS(ADDRESSES) : 0;
    features |= instruction->modifiers & QC_MODIFIER(ZEROED) ? QC_NEEDS(ZEROED_SHARED) : 0;
    if (opcode == QC_DO_OUTPUT) {
        features |= qc_storage_features(first);
    } else if (opcode == QC_DO_INPUT || opcode == QC_DO_VIEW ||
               (instruction->modifiers & QC_MODIFIER(BUFFER))) {
        features |= qc_storage_features(type);
    } else if (qc_opcode_within(opcode, QC_DO_S_DOT, QC_DO_SU_DOT_ACC_SAT)) {
        features |= QC_NEEDS(DOT_PRODUCT);
    } else if (qc_opcode_within(opcode, QC_DO_GROUP_I_ADD, QC_DO_GROUP_BALLOT_FIND_MSB)) {
        features |= qc_subgroup_features(opcode, instruction->number);
        features |= qc_type_features(first) ? QC_NEEDS(SUBGROUP_TYPES) : 0;
    } else if (qc_opcode_within(opcode, QC_DO_ATOMIC_I_ADD, QC_DO_ATOMIC_COMPARE_EXCHANGE) &&
               type.bits == 64) {
        const uint32_t storage = program->instructions[instruction->operands[0]].modifiers;
        features |= storage & QC_MODIFIER(SHARED) ? QC_NEEDS(SHARED_ATOMICS_64)
                                                  : QC_NEEDS(BUFFER_ATOMICS_64);
    }
    return features;
}

uint32_t qc_program_features(const qc_program *program) {
    uint32_t features = program->header.local_size_by_id ? QC_NEEDS(LOCAL_SIZE_ID) : 0;
    features |= program->header.vulkan_memory_model ? QC_NEEDS(MEMORY_MODEL) : 0;
    for (uint32_t i = 0; i < program->count; i++) {
        features |= instruction_features(program, &program->instructions[i]);
    }
    return features;
}
