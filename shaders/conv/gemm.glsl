// A tile of 4 widths by 8 channels under a 1x1 window. The including shader defines
// `ivec4 load_widths(ivec4 at, int channel)`: a word of source channels for each of the widths.

void multiply(ivec4 at, out ivec4 low[4], out ivec4 high[4]) {
    for (int i = 0; i < 4; i++) {
        low[i] = high[i] = ivec4(0);
    }
    // Where the tile has no upper half, its mask is empty, and any block of weights will do.
    int high_channel = min(at.z + 4, target.sizes.z - 1);
    int last_group = group_of(at.z + 7);
    for (int group = group_of(at.z); group <= last_group; group++) {
        ivec4 low_mask = group_mask(at.z, group);
        ivec4 high_mask = group_mask(at.z + 4, group);
        for (int k = 0; k < depth_words; k++) {
            ivec4 words = load_widths(at, group * group_inputs + k * 4);
            ivec4 low_weights = load_weights(at.z, k) & low_mask;
            ivec4 high_weights = load_weights(high_channel, k) & high_mask;
            for (int i = 0; i < 4; i++) {
                low[i] = add_dots(low[i], ivec4(words[i]), low_weights);
                high[i] = add_dots(high[i], ivec4(words[i]), high_weights);
            }
        }
    }
}

// The including shader also defines `void store_half(ivec4 at, ivec4 sums[4])`.
void main() {
    ivec4 at;
    if (!find_tile(4, 8, at)) {
        return;
    }
    ivec4 low[4], high[4];
    multiply(at, low, high);
    store_half(at, low);
    if (at.z + 4 < target.sizes.z) {
        store_half(at + ivec4(0, 0, 4, 0), high);
    }
}
