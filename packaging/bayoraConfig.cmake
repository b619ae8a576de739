# Defines bayora::bayora, the shared library, and bayora::static. Both serve C and C++.
get_filename_component(_bayora_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

include(CMakeFindDependencyMacro)
find_dependency(Threads)

if(NOT TARGET bayora::bayora)
  add_library(bayora::bayora SHARED IMPORTED)
  set_target_properties(bayora::bayora PROPERTIES
    IMPORTED_LOCATION "${_bayora_prefix}/lib/@SONAME@"
    INTERFACE_INCLUDE_DIRECTORIES "${_bayora_prefix}/include")

  add_library(bayora::static STATIC IMPORTED)
  set_target_properties(bayora::static PROPERTIES
    IMPORTED_LOCATION "${_bayora_prefix}/lib/libbayora.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_bayora_prefix}/include"
    INTERFACE_LINK_LIBRARIES "Threads::Threads;m;${CMAKE_DL_LIBS}")
endif()

unset(_bayora_prefix)
