# The folders are fixed, not GNUInstallDirs', because the command finds its files relative to itself.
install(TARGETS unheap unheap-command unheap-header EXPORT unheap-targets
        LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(FILES ${PROJECT_SOURCE_DIR}/include/unheap.h DESTINATION include)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/unheap RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/unheap)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(unheap-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT unheap-targets NAMESPACE unheap:: DESTINATION lib/cmake/unheap)
install(FILES cmake/unheap-config.cmake cmake/unheap-enable.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/unheap-config-version.cmake
        DESTINATION lib/cmake/unheap)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The unheap project")
set(CPACK_PACKAGE_DESCRIPTION
    "A plugin for Clang ${LLVM_VERSION_MAJOR}, and a command that explains its verdicts.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE llvm${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}, libc6, libstdc++6")
include(CPack)
