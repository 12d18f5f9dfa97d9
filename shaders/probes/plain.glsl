// What the plain twins use in place of bit fields, small types and float arithmetic.

// Division by a number that the compiler cannot know, so that it cannot turn it back into shifts.
uvec4 plain_unsigned_bytes(uint bytes) {
    uint base = 256 + push.pass;
    return uvec4(bytes, bytes / base, bytes / base / base, bytes / base / base / base) % base;
}

ivec4 plain_signed_bytes(uint bytes) {
    ivec4 values = ivec4(plain_unsigned_bytes(bytes));
    return values - 256 * ivec4(greaterThan(values, ivec4(127)));
}

// A normal float is mantissa * 2^exponent.
uint mantissa_of(uint bits) {
    return (bits & 0x7fffffu) | 0x800000u;
}

int exponent_of(uint bits) {
    return int(bits >> 23 & 0xffu) - 150;
}

// The bits of magnitude * 2^exponent, rounded toward zero.
uint float_bits(bool negative, uint magnitude, int exponent) {
    if (magnitude == 0) {
        return 0;
    }
    int top = 0;
    for (int step = 16; step > 0; step >>= 1) {
        top += magnitude >> (top + step) != 0 ? step : 0;
    }
    uint fraction = (magnitude << (31 - top)) >> 8 & 0x7fffffu;
    return uint(negative) << 31 | uint(exponent + top + 127) << 23 | fraction;
}

uint float_bits_of_int(int value) {
    return float_bits(value < 0, value < 0 ? 0u - uint(value) : uint(value), 0);
}
