// main ENDING: allocates on four threads, here and in other.c, and ends in one of several ways.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

size_t measure(const char *text);
void churn(void);

static void *work(void *unused) {
  size_t sum = 0;
  for (int i = 0; i < 50000; i++) {
    char *text = malloc(24);
    snprintf(text, 24, "%d", i);
    sum += measure(text);
    free(text);
  }
  churn();
  return sum ? unused : NULL;
}

int main(int count, char **arguments) {
  const char *ending = arguments[count - 1];
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  if (fork() == 0) {
    churn();
    exit(0);
  }
  wait(NULL);
  if (strcmp(ending, "exit") == 0)
    exit(3);
  if (strcmp(ending, "_exit") == 0)
    _exit(4);
  if (strcmp(ending, "kill") == 0)
    raise(SIGKILL);
  return strcmp(ending, "return") == 0 ? 5 : 0;
}
