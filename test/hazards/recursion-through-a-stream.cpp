// A stream calls its buffer, which may call the writer again. No level may add bytes of its own.
// RUN: %clangxx -O2 %s -o %t.plain && %clangxx -O2 -fpass-plugin=%plugin %s -o %t.unheap
// RUN: %python %S/../robustness/Inputs/added_stack.py %t.plain %t.unheap \
// RUN:   --stack-kib 32768 --depth 20000 --most 65536 --least 16384
#include "Inputs/peak.h"

#include <ostream>

static std::ostream *stream;

NOINLINE static char *make() { return filled(malloc(hidden(SIZE)), SIZE, 1); }

CASE say() {
  char *text = make();
  stream->write(text, 1);
  free(text);
}

struct Echo : std::streambuf {
  int overflow(int letter) override {
    if (depth--)
      say();
    else
      mark_peak();
    return letter;
  }
};

static void descend() {
  Echo echo;
  std::ostream echoing(&echo);
  stream = &echoing;
  say();
}
