add_subdirectory(library)
if(CLVET_CHECKER)
  add_subdirectory(checker)
endif()
