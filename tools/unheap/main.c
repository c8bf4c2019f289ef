#include "command.h"

#include <errno.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <string.h>

static const char help[] =
    "unheap moves heap allocations that do not escape to the stack, and explains the rest.\n"
    "\n"
    "Usage:\n"
    "  unheap cc ARGUMENT...            clang, with the plugin\n"
    "  unheap c++ ARGUMENT...           clang++, with the plugin\n"
    "  unheap report [--json] PATH...   the verdicts in a build's optimization records\n"
    "  unheap profile [--json] [-o FILE] -- PROGRAM ARGUMENT...\n"
    "                                   run a program, and rank its allocations\n"
    "  unheap --help | --version\n"
    "\n"
    "Beside clang's own arguments, cc and c++ take:\n"
    "  -m                       print a verdict for each allocation and pointer parameter\n"
    "  -m=2, -m -m              also print the path of each escape\n"
    "  --profile                build for unheap profile\n"
    "  --check                  stop the program if a demotion was wrong (uses AddressSanitizer)\n"
    "  -unheap-OPTION[=VALUE]   set an option of the plugin, such as -unheap-max-frame=8192\n"
    "\n"
    "For report, build with -fsave-optimization-record. A PATH is a record, or a folder to "
    "search.\n"
    "\n"
    "Environment:\n"
    "  UNHEAP_OPTIONS   options of the plugin, such as 'max-frame=8192 report-only'\n"
    "  UNHEAP_CLANG     the clang to run, in place of " UNHEAP_CLANG "\n";

static bool is_help(const char *word) {
  return word && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0);
}

static int run(Pool *pool, const char *command, char **arguments) {
  if (strcmp(command, "cc") == 0 || strcmp(command, "c++") == 0)
    return compile_command(pool, strcmp(command, "c++") == 0, arguments);
  if (strcmp(command, "report") == 0 && !is_help(*arguments))
    return report_command(pool, arguments);
  if (strcmp(command, "profile") == 0 && !is_help(*arguments))
    return profile_command(pool, arguments);
  if (strcmp(command, "--version") == 0)
    puts("unheap " UNHEAP_VERSION " for LLVM " LLVM_VERSION_STRING);
  else if (is_help(command) || strcmp(command, "report") == 0 || strcmp(command, "profile") == 0)
    fputs(help, stdout);
  else
    fail("unknown command '%s'; try unheap --help", command);
  return 0;
}

int main(int count, char **arguments) {
  if (count < 2)
    fail("no command given; try unheap --help");
  Pool pool = {};
  int status = run(&pool, arguments[1], arguments + 2);
  pool_release(&pool);
  if (fflush(stdout) != 0 || ferror(stdout))
    fail("cannot write the output: %s", strerror(errno));
  return status;
}
