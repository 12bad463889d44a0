foreach(folder blas color image)
  add_subdirectory(${folder})
endforeach()
