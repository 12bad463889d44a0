# Nothing installed names the prefix or the checkout, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS clvet_kernels)
install(DIRECTORY include/clvet TYPE INCLUDE)
install(FILES LICENSE README.md TYPE DOC)
if(CLVET_COMPAT)
  # Off the loader's path, where libclblast.so.1 would shadow the system's.
  install(TARGETS clvet_clblast clvet_cblas DESTINATION ${CMAKE_INSTALL_LIBDIR}/clvet/compat)
endif()
if(CLVET_CHECKER)
  install(TARGETS clvet clvet_testing)
  # A cross build may have no man page.
  install(FILES ${PROJECT_BINARY_DIR}/clvet.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
  install(DIRECTORY docs examples known TYPE DOC)
endif()
if(TARGET clvet_opencv)
  install(TARGETS clvet_opencv DESTINATION ${CMAKE_INSTALL_LIBDIR}/clvet)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clvet)
configure_package_config_file(cmake/clvetConfig.cmake.in package/clvetConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
# Every release keeps the interface of those before it.
write_basic_package_version_file(package/clvetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/clvetConfig.cmake
              ${PROJECT_BINARY_DIR}/package/clvetConfigVersion.cmake
        DESTINATION ${package_folder})

function(install_pkg_config name library description)
  file(RELATIVE_PATH includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN CLVET_SANITIZER_FLAGS " " sanitizers)
  configure_file(cmake/clvet.pc.in package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
install_pkg_config(clvet clvet "BLAS and colour conversions in OpenCL")
if(CLVET_CHECKER)
  install_pkg_config(clvet-testing clvet_testing "Guarded buffers for tests of OpenCL kernels")
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The clvet project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checks and times OpenCL devices, libraries and kernels")
set(CPACK_PACKAGE_DESCRIPTION "It includes libclvet, a BLAS and colour library in OpenCL.")
set(CPACK_PACKAGE_FILE_NAME clvet-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libclblast1)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
