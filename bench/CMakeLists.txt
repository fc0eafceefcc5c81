add_subdirectory(align)
if(FLINT_FOUND)
  add_subdirectory(loops)
endif()
