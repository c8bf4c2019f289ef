# cmake -DFROM=FILE.ll -DTO=FILE.ll [-DLIBRARY=FILE.so -DNM=llvm-nm] -P portable.cmake
#
# Removes what clang has no flag to leave out, and what would not suit every user's module.
file(READ ${FROM} ir)
string(REGEX REPLACE " \"(target-cpu|target-features|tune-cpu|frame-pointer)\"=\"[^\"]*\"" "" ir "${ir}")
string(REGEX REPLACE " \"stack-protector-buffer-size\"=\"[^\"]*\"" "" ir "${ir}")
string(REGEX REPLACE "\n(!llvm\\.(module\\.flags|ident|errno\\.tbaa) |source_filename )[^\n]*" "" ir "${ir}")

# What LIBRARY exports becomes available_externally, and so may not be in a comdat. The rest is
# emitted only where it is used.
if(LIBRARY)
  execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY}
                  OUTPUT_VARIABLE exports COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "@[^\n]*" "" exports "${exports}")
  string(REPLACE " weak_odr " " linkonce_odr " ir "${ir}")
  string(REGEX MATCHALL "\n(define|@[^ ]+ =) linkonce_odr [^\n]*" definitions "${ir}")
  foreach(definition IN LISTS definitions)
    string(REGEX MATCH "@([A-Za-z0-9_]+)" symbol "${definition}")
    string(FIND "${exports}" " ${CMAKE_MATCH_1}\n" position)
    if(position GREATER -1)
      string(REPLACE " linkonce_odr " " available_externally " external "${definition}")
      string(REGEX REPLACE ",? comdat" "" external "${external}")
      string(REPLACE "${definition}" "${external}" ir "${ir}")
    endif()
  endforeach()
endif()
file(WRITE ${TO} "${ir}")
