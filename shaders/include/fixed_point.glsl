// Scaling by multiplier * 2^(exponent - 31) in two roundings, with 32-bit integers alone.
#ifndef FIXED_POINT_GLSL
#define FIXED_POINT_GLSL

// Bits 31 to 62 of the product, with a half added. The multipliers are not negative.
ivec4 doubling_high_product(ivec4 values, ivec4 multipliers) {
    ivec4 high;
    ivec4 low;
    imulExtended(values, multipliers, high, low);
    uvec4 carry;
    uvec4 nudged = uaddCarry(uvec4(low), uvec4(1u << 30), carry);
    return ((high + ivec4(carry)) << 1) | ivec4(nudged >> 31);
}

// By 0 to 31 bits. Ties go away from zero.
ivec4 rounding_shift(ivec4 values, ivec4 bits) {
    ivec4 mask = ivec4((uvec4(1) << bits) - 1u);
    ivec4 threshold = (mask >> 1) + ivec4(lessThan(values, ivec4(0)));
    return (values >> bits) + ivec4(greaterThan(values & mask, threshold));
}

// The exponents are -31 to 12.
ivec4 multiply_twice(ivec4 values, ivec4 multipliers, ivec4 exponents) {
    // What the left shift could overflow is far outside 8 bits anyway.
    ivec4 shifted = clamp(values, -1024, 1024) << max(exponents, 0);
    values = mix(values, shifted, greaterThan(exponents, ivec4(0)));
    return rounding_shift(doubling_high_product(values, multipliers), max(-exponents, 0));
}

#endif
