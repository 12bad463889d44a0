# The enumerations of CLBlast's interface, and their spellings in C and C++.

# enum(NAME MEMBER=VALUE...) adds one to the caller's `c` and `cxx`.
function(enum name)
  list(TRANSFORM ARGN REPLACE "=" " = " OUTPUT_VARIABLE members)
  set(prefix CLBlast${name})
  if(name STREQUAL "StatusCode")
    set(prefix CLBlast)
  endif()
  list(JOIN members ",\n  ${prefix}" c_members)
  if(name STREQUAL "Precision")
    list(APPEND members "Any = -1") # only C++ has it
  endif()
  list(JOIN members ",\n  k" cxx_members)
  set(c "${c}\ntypedef enum CLBlast${name}_ {\n  ${prefix}${c_members}\n} CLBlast${name};\n"
      PARENT_SCOPE)
  set(cxx "${cxx}\nenum class ${name} {\n  k${cxx_members}\n};\n" PARENT_SCOPE)
endfunction()

function(declare_enums c_variable cxx_variable)
  set(c "")
  set(cxx "")
  enum(StatusCode Success=0 OpenCLCompilerNotAvailable=-3 TempBufferAllocFailure=-4
    OpenCLOutOfResources=-5 OpenCLOutOfHostMemory=-6 OpenCLBuildProgramFailure=-11 InvalidValue=-30
    InvalidCommandQueue=-36 InvalidMemObject=-38 InvalidBinary=-42 InvalidBuildOptions=-43
    InvalidProgram=-44 InvalidProgramExecutable=-45 InvalidKernelName=-46
    InvalidKernelDefinition=-47 InvalidKernel=-48 InvalidArgIndex=-49 InvalidArgValue=-50
    InvalidArgSize=-51 InvalidKernelArgs=-52 InvalidLocalNumDimensions=-53
    InvalidLocalThreadsTotal=-54 InvalidLocalThreadsDim=-55 InvalidGlobalOffset=-56
    InvalidEventWaitList=-57 InvalidEvent=-58 InvalidOperation=-59 InvalidBufferSize=-61
    InvalidGlobalWorkSize=-63 InsufficientMemoryY=-1007 InsufficientMemoryX=-1008
    InsufficientMemoryC=-1009 InsufficientMemoryB=-1010 InsufficientMemoryA=-1011
    InvalidIncrementY=-1012 InvalidIncrementX=-1013 InvalidLeadDimC=-1014 InvalidLeadDimB=-1015
    InvalidLeadDimA=-1016 InvalidDimension=-1017 InvalidVectorY=-1018 InvalidVectorX=-1019
    InvalidMatrixC=-1020 InvalidMatrixB=-1021 InvalidMatrixA=-1022 NotImplemented=-1024
    UnexpectedError=-2039 UnknownError=-2040 DatabaseError=-2041 InsufficientMemoryScalar=-2042
    InvalidVectorScalar=-2043 NoDoublePrecision=-2044 NoHalfPrecision=-2045
    InvalidLocalMemUsage=-2046 MissingOverrideParameter=-2047 InvalidOverrideKernel=-2048
    InvalidBatchCount=-2049 InsufficientMemoryTemp=-2050)
  enum(Layout RowMajor=101 ColMajor=102)
  enum(Transpose No=111 Yes=112 Conjugate=113)
  enum(Triangle Upper=121 Lower=122)
  enum(Diagonal NonUnit=131 Unit=132)
  enum(Side Left=141 Right=142)
  enum(KernelMode CrossCorrelation=151 Convolution=152)
  enum(Precision Half=16 Single=32 Double=64 ComplexSingle=3232 ComplexDouble=6464)
  set(${c_variable} "${c}" PARENT_SCOPE)
  set(${cxx_variable} "${cxx}" PARENT_SCOPE)
endfunction()
