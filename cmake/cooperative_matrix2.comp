#version 450
// Compiles only on a glslang that can build the kernel on workgroup-wide matrices.
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require

void main() {
    tensorLayoutNV<2> tensor = createTensorLayoutNV(2);
}
