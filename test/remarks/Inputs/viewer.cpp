#include <cstring>
#include <vector>

struct script {
  int line;
};

template <class T> struct Box {
  T value;
  static Box *latest;
};

template <class T> Box<T> *Box<T>::latest;

void remember(int n) {
  auto *box = new Box<script>{n};
  Box<script>::latest = box;
}

int length(const char *text, int n) {
  std::vector<char> copy(n + 1);
  return std::strlen(std::strncpy(copy.data(), text, n));
}
