add_subdirectory(align)
