add_subdirectory(kernels)
add_subdirectory(vulkan)
add_subdirectory(repro)
add_subdirectory(builtin)
