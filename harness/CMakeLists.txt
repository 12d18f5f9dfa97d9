add_subdirectory(judge)
