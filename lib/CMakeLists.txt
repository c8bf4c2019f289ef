file(GLOB sources CONFIGURE_DEPENDS
     *.c support/*.c analyse/*.c plan/*.c rewrite/*.c report/*.c models/*.c shim/*.cpp)

# LLVM's symbols come from the program that loads the plugin, so no LLVM library is linked.
add_library(unheap MODULE ${sources})
target_include_directories(unheap PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(unheap SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(unheap PRIVATE _GNU_SOURCE UNHEAP_VERSION="${PROJECT_VERSION}")
target_compile_options(unheap PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(unheap PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

# Lets the plugin's sources say `#include "NAME.inc"` for the bytes of a file called NAME.
function(embed file)
  cmake_path(GET file FILENAME name)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
  add_custom_command(OUTPUT ${name}.inc
                     COMMAND ${CMAKE_COMMAND} -DFROM=${file} -DTO=${name}.inc -P ${script}
                     DEPENDS ${file} ${script} VERBATIM)
  target_sources(unheap PRIVATE ${name}.inc)
endfunction()

# The built-in models, as models/tables.h declares them.
file(GLOB models CONFIGURE_DEPENDS models/*.model)
set(tables "")
foreach(model IN LISTS models)
  embed(${model})
  cmake_path(GET model FILENAME name)
  string(APPEND tables
         "{\"${name}\", (const char *)(const unsigned char[]){\n#include \"${name}.inc\"\n0}},\n")
endforeach()
list(LENGTH models count)
file(CONFIGURE OUTPUT tables.c CONTENT [[
#include "models/tables.h"
const ModelTable model_tables[] = {
${tables}};
const size_t model_table_count = ${count};
]])
target_sources(unheap PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tables.c)
