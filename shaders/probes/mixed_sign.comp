#version 450
#extension GL_GOOGLE_include_directive : require
// Instructions whose opcode gives the sign, on values whose declared type has the other. Some
// compilers declare every integer with one sign. The twin declares each as its opcode takes it.
#extension GL_EXT_spirv_intrinsics : require
#include "probes/probe.glsl"

#if defined(FORM_UNSIGNED_TYPES)
#define SIGNED uint
#define UNSIGNED uint
#elif defined(FORM_SIGNED_TYPES)
#define SIGNED int
#define UNSIGNED int
#else
#define SIGNED int
#define UNSIGNED uint
#endif

// clang-format off
spirv_instruction(id = 177) bool signed_less(SIGNED a, SIGNED b);
spirv_instruction(id = 195) SIGNED signed_shift(SIGNED a, uint count);
spirv_instruction(id = 176) bool unsigned_less(UNSIGNED a, UNSIGNED b);
spirv_instruction(id = 194) UNSIGNED unsigned_shift(UNSIGNED a, uint count);
#ifndef FORM_PLAIN
spirv_instruction(id = 111) float signed_to_float(SIGNED a);
spirv_instruction(id = 202) SIGNED signed_field(SIGNED a, uint offset, uint count);
spirv_instruction(set = "GLSL.std.450", id = 39) SIGNED signed_min(SIGNED a, SIGNED b);
spirv_instruction(id = 112) float unsigned_to_float(UNSIGNED a);
spirv_instruction(id = 203) UNSIGNED unsigned_field(UNSIGNED a, uint offset, uint count);
spirv_instruction(set = "GLSL.std.450", id = 38) UNSIGNED unsigned_min(UNSIGNED a, UNSIGNED b);
#endif
// clang-format on

#include "probes/plain.glsl"

void run(uint item) {
    SIGNED a = SIGNED(word(item, 0));
    SIGNED b = SIGNED(word(item, 1));
    UNSIGNED c = UNSIGNED(word(item, 0));
    UNSIGNED d = UNSIGNED(word(item, 1));
    // Without its low byte, a word converts exactly.
    uint exact = word(item, 0) & ~0xffu;
    put(item, 0, signed_less(a, b) ? 1 : 0);
    put(item, 1, uint(signed_shift(a, 5)));
    put(item, 5, unsigned_less(c, d) ? 1 : 0);
    put(item, 6, uint(unsigned_shift(c, 5)));
#ifdef FORM_PLAIN
    put(item, 2, uint(smaller(a, b)));
    put(item, 3, uint(a << 12 >> 24));
    put(item, 4, float_bits_of_int(int(exact)));
    put(item, 7, smaller(c, d));
    put(item, 8, c << 12 >> 24);
    put(item, 9, float_bits(false, exact, 0));
#else
    put(item, 2, uint(signed_min(a, b)));
    put(item, 3, uint(signed_field(a, 12, 8)));
    put_float(item, 4, signed_to_float(SIGNED(exact)));
    put(item, 7, uint(unsigned_min(c, d)));
    put(item, 8, uint(unsigned_field(c, 12, 8)));
    put_float(item, 9, unsigned_to_float(UNSIGNED(exact)));
#endif
}
