// Which taps of a transposed window land on a target position, and from where. Along each axis they
// lie `tap_step` apart, and each comes from an earlier place in the source than the one before.

// Each is (width, height).
struct Landing {
    ivec2 first_tap; // past the window where no tap lands
    ivec2 from;      // of the first tap; it may lie outside the source
};

// Vulkan leaves / and % of a negative value undefined.
int divide_down(int value, int divisor) {
    int negative = value >> 31;
    return ((value ^ negative) / divisor) ^ negative;
}

Landing find_landing(ivec2 position) {
    Landing landing = Landing(window.taps, ivec2(0));
    for (int axis = 0; axis < 2; axis++) {
        int stride = window.stride[axis];
        int distance = position[axis] + window.pad[axis];
        for (int tap = 0; tap < min(tap_step[axis], window.taps[axis]); tap++) {
            int from = divide_down(distance, stride);
            if (from * stride == distance) {
                landing.first_tap[axis] = tap;
                landing.from[axis] = from;
            }
            distance -= window.dilation[axis];
        }
    }
    return landing;
}

bool has_taps(Landing landing) {
    return all(lessThan(landing.first_tap, window.taps));
}

// To the next tap that lands, row by row. After the last, tap.y is past the window.
void next_tap(Landing landing, inout ivec2 tap, inout ivec2 from) {
    tap.x += tap_step.x;
    from.x -= source_step.x;
    if (tap.x >= window.taps.x) {
        tap = ivec2(landing.first_tap.x, tap.y + tap_step.y);
        from = ivec2(landing.from.x, from.y - source_step.y);
    }
}
