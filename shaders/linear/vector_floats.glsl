// Float activations: neighbouring invocations take neighbouring words of the packed weights.

#include "linear/float_weights.glsl"

void add_share(Tile tile, int row_start, int thread) {
    for (int word = thread; word < depth_words(); word += THREADS) {
        Activations inputs = load_activations(row_start, word);
        [[unroll]] for (int i = 0; i < FOURS; i++) {
            int skipped = clamped_outputs(tile, 4 * i);
            totals[i] += word_products(inputs, load_weight_words(tile.first_filter + skipped, word),
                                       load_group(tile.first_output + skipped, word / BITS));
        }
    }
}
