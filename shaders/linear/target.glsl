// Writing four neighbours in a row of the target. NARROW writes single elements through 8-bit and
// 16-bit storage. Without it, a row of bytes or of fp16 is padded to a multiple of four elements.
#ifndef LINEAR_TARGET_GLSL
#define LINEAR_TARGET_GLSL

#include "include/bytes.glsl"
#include "include/target.glsl"
#include "linear/problem.glsl"

#ifdef NARROW
layout(binding = 1, std430) writeonly buffer TargetBytes {
    int8_t target_bytes[];
};
layout(binding = 1, std430) writeonly buffer TargetHalves {
    float16_t target_halves[];
};
#else
layout(binding = 1, std430) writeonly buffer TargetPairs {
    uvec2 target_pairs[];
};
layout(binding = 1, std430) writeonly buffer TargetQuads {
    ivec4 target_quads[];
};
#endif

int target_index(int row, int column) {
    return row_offset(target, row) + column_offset(target, column);
}

// `codes` are int8, whatever the target's type.
void store_codes(int row, int column, ivec4 codes) {
    int index = target_index(row, column);
    codes = clamp(codes, target_least, target_most);
#ifdef NARROW
    [[unroll]] for (int i = 0; i < 4; i++) {
        if (column + i < outputs) {
            target_bytes[index + i] = int8_t(codes[i] ^ target_flip);
        }
    }
#else
    target_words[index >> 2] = pack_bytes(codes) ^ target_flip;
#endif
}

void store_words(int row, int column, ivec4 words) {
    int index = target_index(row, column);
#ifndef NARROW
    if ((index & 3) == 0 && column + 4 <= outputs) {
        target_quads[index >> 2] = words;
        return;
    }
#endif
    [[unroll]] for (int i = 0; i < 4; i++) {
        if (column + i < outputs) {
            target_words[index + i] = words[i];
        }
    }
}

void store_halves(int row, int column, vec4 values) {
    int index = target_index(row, column);
#ifdef NARROW
    [[unroll]] for (int i = 0; i < 4; i++) {
        if (column + i < outputs) {
            target_halves[index + i] = float16_t(values[i]);
        }
    }
#else
    target_pairs[index >> 2] = uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw));
#endif
}

void store_floats(int row, int column, vec4 values) {
    if (relu) {
        values = max(values, 0.0);
    }
    if (target_type == TYPE_F16) {
        store_halves(row, column, values);
    } else {
        store_words(row, column, floatBitsToInt(values));
    }
}

#endif
