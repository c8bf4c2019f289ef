file(GLOB sources CONFIGURE_DEPENDS unheap/*.c)
add_executable(unheap-command ${sources} ${PROJECT_SOURCE_DIR}/lib/support/pool.c)
set_target_properties(unheap-command PROPERTIES OUTPUT_NAME unheap LINKER_LANGUAGE CXX)
target_include_directories(unheap-command PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(unheap-command SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(unheap-command PRIVATE _GNU_SOURCE UNHEAP_VERSION="${PROJECT_VERSION}"
                           UNHEAP_CLANG="${UNHEAP_CLANG}")
add_dependencies(unheap-command unheap)

# The command runs before every compilation, so it takes the remark parser from the static
# libraries and does not load all of LLVM. Their CMake targets would also ask for zlib, zstd and Z3.
foreach(part Remarks BitstreamReader Support Demangle)
  target_link_libraries(unheap-command PRIVATE ${LLVM_LIBRARY_DIR}/libLLVM${part}.a)
endforeach()
target_link_options(unheap-command PRIVATE LINKER:--gc-sections)

# The command finds the plugin and the header from its own place, in a build folder as in a prefix.
configure_file(${PROJECT_SOURCE_DIR}/include/unheap.h ${PROJECT_BINARY_DIR}/include/unheap.h
               COPYONLY)

# What a project sees, whether through FetchContent or find_package.
add_library(unheap-header INTERFACE)
target_include_directories(unheap-header INTERFACE
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:include>)
set_target_properties(unheap-header PROPERTIES EXPORT_NAME header)
set_target_properties(unheap-command PROPERTIES EXPORT_NAME command)
set_target_properties(unheap PROPERTIES EXPORT_NAME plugin UNHEAP_LLVM ${LLVM_VERSION_MAJOR}
                      EXPORT_PROPERTIES UNHEAP_LLVM)
add_library(unheap::plugin ALIAS unheap)
add_library(unheap::header ALIAS unheap-header)
add_executable(unheap::command ALIAS unheap-command)
include(cmake/unheap-enable.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
