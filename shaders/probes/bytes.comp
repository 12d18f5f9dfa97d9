#version 450
#extension GL_GOOGLE_include_directive : require
// A word's four bytes, each widened to 32 bits.
#if defined(FORM_UNPACK32) || defined(FORM_UNPACK16)
#extension GL_EXT_shader_explicit_arithmetic_types : require
#elif defined(FORM_STORAGE)
#extension GL_EXT_shader_8bit_storage : require
#endif
#include "probes/probe.glsl"

#include "probes/plain.glsl"

#ifdef SIGNED
#define BYTE int8_t
#define SHORT int16_t
#define WORD int
#define WORDS ivec4
#else
#define BYTE uint8_t
#define SHORT uint16_t
#define WORD uint
#define WORDS uvec4
#endif

#ifdef FORM_STORAGE
layout(binding = 0) readonly buffer InputBytes {
    BYTE input_bytes[];
};
#endif

void run(uint item) {
    WORD bytes = WORD(word(item, 0));
    WORDS lanes;
#if defined(FORM_EXTRACT)
    lanes = WORDS(bitfieldExtract(bytes, 0, 8), bitfieldExtract(bytes, 8, 8),
                  bitfieldExtract(bytes, 16, 8), bitfieldExtract(bytes, 24, 8));
#elif defined(FORM_INDEXED)
    for (int lane = 0; lane < int(push.output_words); lane++) {
        put(item, lane, uint(bitfieldExtract(bytes, 8 * lane, 8)));
    }
    return;
#elif defined(FORM_SHIFT) && defined(SIGNED)
    lanes = ivec4(bytes) << ivec4(24, 16, 8, 0) >> 24;
#elif defined(FORM_SHIFT)
    lanes = uvec4(bytes) >> uvec4(0, 8, 16, 24) & 0xffu;
#elif defined(FORM_UNPACK32)
    lanes = WORDS(unpack8(bytes));
#elif defined(FORM_UNPACK16)
    lanes = WORDS(unpack8(SHORT(bytes)), unpack8(SHORT(bytes >> 16)));
#elif defined(FORM_STORAGE)
    lanes = WORDS(WORD(input_bytes[4 * item]), WORD(input_bytes[4 * item + 1]),
                  WORD(input_bytes[4 * item + 2]), WORD(input_bytes[4 * item + 3]));
#elif defined(SIGNED)
    lanes = plain_signed_bytes(uint(bytes));
#else
    lanes = plain_unsigned_bytes(bytes);
#endif
    put_four(item, 0, uvec4(lanes));
}
