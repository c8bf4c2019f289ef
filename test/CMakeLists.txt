find_package(Python3 COMPONENTS Interpreter)

# opt and clang can only load a sanitized plugin if ASan's runtime is loaded first.
if(UNHEAP_SANITIZE)
  set(asan libasan.so)
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    set(asan libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  endif()
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${asan}
                  OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_program(UNHEAP_LIT NAMES lit lit.py llvm-lit
             HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)
if(NOT Python3_FOUND OR NOT UNHEAP_LIT OR NOT EXISTS ${LLVM_TOOLS_BINARY_DIR}/FileCheck)
  message(STATUS "unheap: no check target without python3 and llvm-${LLVM_VERSION_MAJOR}-tools")
  return()
endif()

add_custom_target(check
                  COMMAND Python3::Interpreter ${UNHEAP_LIT} -sv --show-unsupported
                          -o results.json .
                  USES_TERMINAL VERBATIM)
add_dependencies(check unheap unheap-command)
