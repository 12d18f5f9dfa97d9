// A target that is written in whole words.
#ifndef TARGET_GLSL
#define TARGET_GLSL

layout(binding = 1, std430) writeonly buffer Target {
    int target_words[];
};

#endif
