# cmake -DFROM=FILE -DTO=FILE -P embed.cmake: writes a file's bytes as a C initialiser list.
file(READ ${FROM} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${TO} "${bytes}\n")
