// Four threads serve requests at once.
// FLAGS: -pthread
#include "message.h"

#include <pthread.h>
#include <stdio.h>

enum { WORKERS = 4 };

struct worker {
  pthread_t thread;
  long first, count;
  uint64_t sum;
};

static void *serve(void *argument) {
  struct worker *worker = argument;
  uint64_t sum = 0;
  for (long i = 0; i < worker->count; i++)
    sum = sum * 31 + handle_request(worker->first + i, 4 + i % 16);
  worker->sum = sum;
  return NULL;
}

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 250000;
  struct worker workers[WORKERS];
  for (int i = 0; i < WORKERS; i++) {
    workers[i] = (struct worker){.first = i * n, .count = n};
    if (pthread_create(&workers[i].thread, NULL, serve, &workers[i]))
      abort();
  }
  uint64_t sum = 0;
  for (int i = 0; i < WORKERS; i++) {
    pthread_join(workers[i].thread, NULL);
    sum = sum * 31 + workers[i].sum;
  }
  printf("%llu\n", (unsigned long long)sum);
  return 0;
}
