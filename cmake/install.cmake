# Nothing installed names the prefix or the checkout, so the tree can be moved. Each of the
# components library, checker and opencv becomes a .deb.
include(CMakePackageConfigHelpers)

function(install_pkg_config component name library description)
  file(RELATIVE_PATH includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN CLVET_SANITIZER_FLAGS " " sanitizers)
  configure_file(cmake/clvet.pc.in package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT ${component})
endfunction()

set(CPACK_COMPONENTS_ALL library)
install(TARGETS clvet_kernels clvet_shared COMPONENT library)
if(NOT WIN32)
  install(FILES ${PROJECT_BINARY_DIR}/libclvet_c.so TYPE LIB COMPONENT library)
endif()
install(DIRECTORY include/clvet TYPE INCLUDE COMPONENT library PATTERN testing.hpp EXCLUDE)
install(FILES LICENSE README.md TYPE DOC COMPONENT library)
install_pkg_config(library clvet clvet "BLAS and colour conversions in OpenCL, for C++")
install_pkg_config(library clvet-c clvet_c "BLAS and colour conversions in OpenCL, for C")

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clvet)
configure_package_config_file(cmake/clvetConfig.cmake.in package/clvetConfig.cmake
  INSTALL_DESTINATION ${package_folder}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
# Every release keeps the interface of those before it.
write_basic_package_version_file(package/clvetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/clvetConfig.cmake
              ${PROJECT_BINARY_DIR}/package/clvetConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT library)

if(CLVET_COMPAT)
  # The loader, compilers, CMake and pkg-config do not look here, so the system's CLBlast stays.
  set(compat_folder ${CMAKE_INSTALL_LIBDIR}/clvet/compat)
  install(TARGETS clvet_clblast DESTINATION ${compat_folder} COMPONENT library)
  if(TARGET clvet_cblas)
    install(TARGETS clvet_cblas DESTINATION ${compat_folder} COMPONENT library)
  endif()
  foreach(folder include cmake pkgconfig)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/compat/${folder}
            DESTINATION ${compat_folder} COMPONENT library)
  endforeach()
endif()

if(CLVET_CHECKER)
  list(APPEND CPACK_COMPONENTS_ALL checker)
  install(TARGETS clvet clvet_testing COMPONENT checker)
  install(TARGETS clvet_capture clvet_preload
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/clvet COMPONENT checker)
  install(FILES include/clvet/testing.hpp
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clvet COMPONENT checker)
  install_pkg_config(checker clvet-testing clvet_testing
    "Guarded buffers for tests of OpenCL kernels")
  # A cross build may have no man page.
  install(FILES ${PROJECT_BINARY_DIR}/clvet.1
          DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT checker OPTIONAL)
  install(DIRECTORY docs examples known TYPE DOC COMPONENT checker)
endif()

if(TARGET clvet_opencv)
  list(APPEND CPACK_COMPONENTS_ALL opencv)
  install(TARGETS clvet_opencv DESTINATION ${CMAKE_INSTALL_LIBDIR}/clvet COMPONENT opencv)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/package/cpack.cmake)
configure_file(cmake/cpack.cmake.in ${CPACK_PROJECT_CONFIG_FILE} COPYONLY)
set(CPACK_PACKAGE_CONTACT "The clvet project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checker and libraries for OpenCL")
set(CPACK_PACKAGE_FILE_NAME clvet-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libclvet)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
  "libclvet: BLAS and colour conversion in OpenCL, with drop-ins for CLBlast and CBLAS.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev")

set(CPACK_DEBIAN_CHECKER_PACKAGE_NAME clvet)
set(CPACK_DEBIAN_CHECKER_DESCRIPTION
  "The clvet program, which checks and times OpenCL devices, libraries and kernels.")
# Its reproducers are built against libclvet.
set(CPACK_DEBIAN_CHECKER_PACKAGE_DEPENDS "libclvet (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_CHECKER_PACKAGE_RECOMMENDS clvet-opencv)
set(CPACK_DEBIAN_CHECKER_PACKAGE_SUGGESTS libclblast1)

set(CPACK_DEBIAN_OPENCV_PACKAGE_NAME clvet-opencv)
set(CPACK_DEBIAN_OPENCV_DESCRIPTION "The module with which clvet checks and times OpenCV.")
set(CPACK_DEBIAN_OPENCV_PACKAGE_DEPENDS "clvet (= ${PROJECT_VERSION})")

# In release 0.1.0, the package clvet held the files of all three.
foreach(component LIBRARY OPENCV)
  set(CPACK_DEBIAN_${component}_PACKAGE_REPLACES "clvet (<< ${PROJECT_VERSION})")
  set(CPACK_DEBIAN_${component}_PACKAGE_BREAKS "clvet (<< ${PROJECT_VERSION})")
endforeach()
include(CPack)
