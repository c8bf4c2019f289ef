cmake_minimum_required(VERSION 4.4)
project(unheap VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Moves heap allocations that do not escape to the stack")

option(UNHEAP_WERROR "Treat compiler warnings as errors" OFF)
option(UNHEAP_SANITIZE "Build unheap's C code under ASan and UBSan" OFF)
option(UNHEAP_TESTS "Add the check target" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
  endif()
elseif(NOT CMAKE_BUILD_TYPE)
  # The plugin runs in every compilation of the enclosing project.
  add_compile_options(-O2)
endif()

# Clang is what a project that fetches unheap is configured with.
set(oldest_GNU 16)
set(oldest_Clang 19)
foreach(language C CXX)
  set(compiler ${CMAKE_${language}_COMPILER_ID})
  set(version ${CMAKE_${language}_COMPILER_VERSION})
  if(version VERSION_LESS "${oldest_${compiler}}")
    message(FATAL_ERROR "unheap needs GCC ${oldest_GNU} or clang ${oldest_Clang}, or later, but "
                        "${CMAKE_${language}_COMPILER} is ${version}. Set CC and CXX.")
  endif()
endforeach()

set(llvm_advice "Install llvm-22-dev and pass -DLLVM_DIR=$(llvm-config-22 --cmakedir).")
find_package(LLVM CONFIG QUIET HINTS /usr/lib/llvm-22 /usr/lib/llvm-19)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "unheap needs LLVM 22 or 19, and found no LLVM. ${llvm_advice}")
elseif(NOT LLVM_VERSION_MAJOR MATCHES "^(22|19)$")
  message(FATAL_ERROR
          "unheap needs LLVM 22 or 19, but ${LLVM_DIR} is ${LLVM_PACKAGE_VERSION}. ${llvm_advice}")
endif()
message(STATUS "unheap: LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

# The plugin can only read bitcode that its own LLVM wrote.
set(UNHEAP_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang)
set(UNHEAP_CLANGXX ${LLVM_TOOLS_BINARY_DIR}/clang++)
foreach(compiler ${UNHEAP_CLANG} ${UNHEAP_CLANGXX})
  if(NOT EXISTS ${compiler})
    message(FATAL_ERROR "unheap needs ${compiler}. Install clang-${LLVM_VERSION_MAJOR}.")
  endif()
endforeach()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(UNHEAP_WARNINGS -Wall -Wextra)
if(UNHEAP_WERROR)
  list(APPEND UNHEAP_WARNINGS -Werror)
endif()
add_compile_options(${UNHEAP_WARNINGS})

if(UNHEAP_SANITIZE)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitize}>")
  add_link_options(${sanitize} $<$<C_COMPILER_ID:Clang>:-shared-libasan>)
endif()

add_subdirectory(lib)
add_subdirectory(tools)
if(UNHEAP_TESTS)
  add_subdirectory(test)
endif()
