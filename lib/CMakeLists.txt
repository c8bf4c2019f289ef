file(GLOB sources CONFIGURE_DEPENDS
     *.c support/*.c analyse/*.c plan/*.c rewrite/*.c report/*.c models/*.c shim/*.cpp)

# LLVM's symbols come from the program that loads the plugin, so no LLVM library is linked.
add_library(unheap MODULE ${sources} runtime/embedded.c)
target_include_directories(unheap PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(unheap SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(unheap PRIVATE _GNU_SOURCE UNHEAP_VERSION="${PROJECT_VERSION}")
target_compile_options(unheap PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
# LLVM 19 includes <ciso646>, which warns that C++20 removed it.
if(LLVM_VERSION_MAJOR EQUAL 19)
  target_compile_options(unheap PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-cpp>)
endif()
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(unheap PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

# The built-in models, as models/tables.h declares them.
file(GLOB models CONFIGURE_DEPENDS models/*.model)
set(tables "")
foreach(model IN LISTS models)
  cmake_path(GET model FILENAME name)
  string(APPEND tables
         "{\"${name}\", (const char *)(const unsigned char[]){\n#embed \"${model}\" suffix(,)\n0}},\n")
endforeach()
list(LENGTH models count)
file(CONFIGURE OUTPUT tables.c CONTENT [[
#include "models/tables.h"
const ModelTable model_tables[] = {
${tables}};
const size_t model_table_count = ${count};
]])
target_sources(unheap PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tables.c)

# Compiles sources with the matching clang, and embeds them as one module called NAME.bc. PASSES
# run once they are linked, and PORTABLE holds more arguments for runtime/portable.cmake.
function(embed_bitcode name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FLAGS;PASSES;PORTABLE")
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/runtime/portable.cmake)
  set(parts "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(GET source STEM stem)
    set(part ${name}-${stem}.ll)
    list(APPEND parts ${part})
    add_custom_command(OUTPUT ${part}
                       COMMAND ${UNHEAP_CLANG} -O2 -g0 -fPIC -fno-stack-protector ${arg_FLAGS}
                               ${UNHEAP_WARNINGS} -I ${CMAKE_CURRENT_SOURCE_DIR} -S -emit-llvm
                               ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${part}
                       DEPENDS ${source} runtime/runtime.h runtime/profile.h ${UNHEAP_CLANG}
                       VERBATIM)
  endforeach()
  add_custom_command(OUTPUT ${name}.bc
                     COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link -S ${parts} -o ${name}.ll
                     COMMAND ${LLVM_TOOLS_BINARY_DIR}/opt -S -passes=${arg_PASSES} ${name}.ll -o ${name}.ll
                     COMMAND ${CMAKE_COMMAND} -DFROM=${name}.ll -DTO=${name}.ll ${arg_PORTABLE}
                             -P ${script}
                     COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-as ${name}.ll -o ${name}.bc
                     DEPENDS ${parts} ${script} VERBATIM)
  set_property(SOURCE runtime/embedded.c APPEND PROPERTY OBJECT_DEPENDS
               ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
endfunction()

# Not -ffreestanding, which marks functions so that they are not inlined into ordinary ones.
foreach(architecture x86_64 aarch64)
  embed_bitcode(runtime-${architecture}
                SOURCES runtime/arena.c runtime/bytes.c runtime/stack.c runtime/check.c runtime/profile.c
                FLAGS --target=${architecture}-linux-gnu -std=c23 -nostdlibinc -fno-slp-vectorize
                      -fno-semantic-interposition
                PASSES "cgscc(inline),function(instcombine<no-verify-fixpoint>,simplifycfg)")
endforeach()

# From C++20 on, <string> no longer leaves these members to the shared library.
set(string_flags -std=c++17 -stdlib=libstdc++)
execute_process(COMMAND ${UNHEAP_CLANGXX} ${string_flags} -E
                        ${CMAKE_CURRENT_SOURCE_DIR}/runtime/strings.cpp
                OUTPUT_QUIET RESULT_VARIABLE failed ERROR_VARIABLE errors)
execute_process(COMMAND ${UNHEAP_CLANGXX} -print-file-name=libstdc++.so
                OUTPUT_VARIABLE libstdcxx OUTPUT_STRIP_TRAILING_WHITESPACE)
if(failed OR NOT EXISTS "${libstdcxx}")
  message(FATAL_ERROR "${UNHEAP_CLANGXX} cannot find libstdc++ and its headers. "
                      "Install g++ or libstdc++-dev.\n${errors}")
endif()
execute_process(COMMAND ${UNHEAP_CLANGXX} -dumpmachine
                OUTPUT_VARIABLE host_triple OUTPUT_STRIP_TRAILING_WHITESPACE)
set_source_files_properties(runtime/embedded.c PROPERTIES
                            COMPILE_DEFINITIONS UNHEAP_HOST_TRIPLE="${host_triple}"
                            COMPILE_OPTIONS --embed-dir=${CMAKE_CURRENT_BINARY_DIR})
# An alias cannot be available_externally, so each constructor gets a body of its own.
embed_bitcode(strings SOURCES runtime/strings.cpp
              FLAGS ${string_flags} -fno-vectorize -fno-slp-vectorize -Xclang -mno-constructor-aliases
              PASSES verify PORTABLE -DLIBRARY=${libstdcxx} -DNM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm)
