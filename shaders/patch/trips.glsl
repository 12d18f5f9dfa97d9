// A software driver makes hundreds of instructions of each matrix product, and would take a minute
// to build the unrolled loops. With ROLLED, their bounds are hidden from the compiler.
int trips(int count) {
    return ROLLED ? count * sign(depth_quads) : count;
}
