// Before C++20, <string> leaves these members to libstdc++.so, where the analysis cannot see them
// allocate. Compiling this file gives them bodies, from the installed headers.
#include <string>

#if !defined(__GLIBCXX__) || !_GLIBCXX_USE_CXX11_ABI
#error "unheap needs the headers of libstdc++, with its C++11 ABI"
#endif

template class std::basic_string<char>;

template void std::string::_M_construct(char *, char *, std::forward_iterator_tag);
template void std::string::_M_construct(const char *, const char *, std::forward_iterator_tag);

template std::string std::operator+(char, const std::string &);
template std::string std::operator+(const char *, const std::string &);
template std::string std::operator+(const std::string &, const std::string &);
