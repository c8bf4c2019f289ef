// Asking for remarks changes nothing in the object file, and says each thing once.
// RUN: %clangxx -O2 -g -gno-record-command-line -fpass-plugin=%plugin -c %s -o %t.quiet.o
// RUN: env UNHEAP_OPTIONS=explain %clangxx -O2 -g -gno-record-command-line -fpass-plugin=%plugin \
// RUN:   -c %s -o %t.told.o -Rpass=unheap -Rpass-missed=unheap -Rpass-analysis=unheap 2> %t.txt
// RUN: cmp %t.quiet.o %t.told.o
// RUN: grep 'same-code.cpp:.*does not escape total' %t.txt
// RUN: grep 'same-code.cpp:.*-Rpass' %t.txt | grep remark: | sort | uniq -d | count 0
#include <map>
#include <vector>

std::vector<int> kept;

int total(int n) {
  std::map<int, int> squares;
  for (int i = 0; i < n; i++)
    squares[i] = i * i;
  kept.push_back(n);
  kept.push_back(squares[n / 2]);
  return squares[1];
}
