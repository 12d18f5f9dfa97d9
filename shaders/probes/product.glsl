// The matrix product of the probes `matrix` and `gemm`. Item i holds row i of A and then column i
// of B, four int8 values a word. B has COLUMNS columns.

const uint COLUMNS = 64;

uint depth_words() {
    return push.input_words / 2;
}

int dot_bytes(uint a, uint b) {
    ivec4 shifts = ivec4(24, 16, 8, 0);
    ivec4 products = (ivec4(a) << shifts >> 24) * (ivec4(b) << shifts >> 24);
    return products.x + products.y + products.z + products.w;
}

int product_element(uint row, uint column) {
    int sum = 0;
    for (uint k = 0; k < depth_words(); k++) {
        sum += dot_bytes(word(row, k), word(column, depth_words() + k));
    }
    return sum;
}
