foreach(folder blas color)
  add_subdirectory(${folder})
endforeach()
