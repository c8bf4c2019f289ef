include("${CMAKE_CURRENT_LIST_DIR}/unheap-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/unheap-enable.cmake")
