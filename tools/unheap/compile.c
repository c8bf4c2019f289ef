// `unheap cc` and `unheap c++`.
//
// Verdicts need full debug info, and -g can change the code that clang generates. So -m runs clang
// twice: once with -g, for the optimization records alone, and then exactly as without -m, which
// replaces whatever the first run wrote.
#include "arguments.h"
#include "records.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  Pool *pool;
  Arguments arguments;
  bool is_cxx;
  const char *clang, *plugin, *headers;
  const char *options; // UNHEAP_OPTIONS, with those of the command line
} Compiler;

#define add(pool, words, ...)                                                                      \
  add_words(pool, words, (const char *[]){__VA_ARGS__}, countof(((const char *[]){__VA_ARGS__})))

static void add_words(Pool *pool, Words *words, const char *const *more, size_t count) {
  for (size_t i = 0; i < count; i++)
    push(pool, *words, more[i]);
}

// A build folder and an installed copy have the same layout: bin/, lib/ and include/.
static void find_own_files(Compiler *compiler) {
  char *self = realpath("/proc/self/exe", nullptr);
  if (!self)
    fail("cannot find my own folder through /proc/self/exe: %s", strerror(errno));
  const char *prefix = dirname(dirname(self));
  compiler->plugin = pool_printf(compiler->pool, "%s/lib/libunheap.so", prefix);
  compiler->headers = pool_printf(compiler->pool, "%s/include", prefix);
  free(self);
  if (access(compiler->plugin, R_OK) != 0)
    fail("cannot read the plugin %s: %s", compiler->plugin, strerror(errno));
}

// The plugin splits UNHEAP_OPTIONS much as a shell would.
static const char *with_option(Pool *pool, const char *options, const char *option) {
  char *quoted = pool_alloc(pool, 2 * strlen(option) + 1), *end = quoted;
  for (; *option; *end++ = *option++)
    if (isspace((unsigned char)*option) || strchr("\\\"'", *option))
      *end++ = '\\';
  return pool_printf(pool, "%s %s", options, quoted);
}

static bool links_with_plugin(const Arguments *arguments) {
  return arguments->lto && !arguments->stops_before_link && !arguments->other_linker;
}

static char *const *command_line(const Compiler *compiler, Words extra) {
  Pool *pool = compiler->pool;
  const Arguments *arguments = &compiler->arguments;
  Words words = {};
  add(pool, &words, compiler->clang);
  if (compiler->is_cxx)
    add(pool, &words, "--driver-mode=g++");
  add(pool, &words, "--start-no-unused-arguments",
      pool_printf(pool, "-fpass-plugin=%s", compiler->plugin), "-idirafter", compiler->headers);
  if (links_with_plugin(arguments))
    add(pool, &words, "-fuse-ld=lld", "-Xlinker",
        pool_printf(pool, "--load-pass-plugin=%s", compiler->plugin));
  // Asking for a record makes clang keep in the bitcode the places that -m will need at the link.
  if (arguments->detail && arguments->lto && arguments->stops_before_link &&
      !arguments->keeps_records)
    add(pool, &words, "-foptimization-record-file=/dev/null",
        "-foptimization-record-passes=unheap");
  if (arguments->checks)
    add(pool, &words, "-fsanitize=address", "-fsanitize-address-use-after-return=always");
  // The program carries the verdicts, with their lines and names.
  if (arguments->checks || arguments->profiles)
    add(pool, &words, "-g");
  add(pool, &words, "--end-no-unused-arguments");
  add_words(pool, &words, arguments->clang.at, arguments->clang.count);
  add_words(pool, &words, extra.at, extra.count);
  add_words(pool, &words, arguments->inputs.at, arguments->inputs.count);
  push(pool, words, nullptr);
  return (char *const *)words.at;
}

[[noreturn]] static void fail_to_run(const Compiler *compiler, int error) {
  fail("cannot run %s: %s; install it, or name another in UNHEAP_CLANG", compiler->clang,
       strerror(error));
}

static pid_t start_clang(const Compiler *compiler, Words extra, const char *options, bool silent) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (silent) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  if (compiler->arguments.reads_stdin)
    lseek(STDIN_FILENO, 0, SEEK_SET);
  setenv("UNHEAP_OPTIONS", options, true);
  pid_t child;
  int error = posix_spawnp(&child, compiler->clang, &actions, nullptr,
                           command_line(compiler, extra), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    fail_to_run(compiler, error);
  return child;
}

// Both runs of clang must read the same input.
static void make_stdin_rewindable(Pool *pool) {
  Text input = read_all(pool, dup(STDIN_FILENO), "the standard input");
  int copy = memfd_create("stdin", MFD_CLOEXEC);
  if (copy < 0 || write(copy, input.bytes, input.count) != (ssize_t)input.count ||
      dup2(copy, STDIN_FILENO) < 0)
    fail("cannot keep a copy of the standard input: %s", strerror(errno));
}

static const char *with_libraries(const Compiler *compiler, const char *options) {
  Pool *pool = compiler->pool;
  each (folder, compiler->arguments.libraries)
    if (**folder)
      options = with_option(pool, options, pool_printf(pool, "library=%s", *folder));
  return options;
}

static const char *reporting_options(const Compiler *compiler) {
  Pool *pool = compiler->pool;
  const char *options = with_option(pool, compiler->options, "users-only");
  if (compiler->arguments.detail > 1)
    options = with_option(pool, options, "explain");
  return with_libraries(compiler, options);
}

// Every compilation writes its record to one pipe. The linker writes files, one for each module.
static bool gather_records(const Compiler *compiler, Records *records) {
  Pool *pool = compiler->pool;
  int ends[2];
  if (pipe(ends) != 0)
    fail("cannot make a pipe: %s", strerror(errno));
  Words extra = {};
  add(pool, &extra, "-Qunused-arguments", "-w", "-g", "-gcolumn-info", "-fdebug-compilation-dir=.",
      "-Xclang", "-opt-record-file", "-Xclang", pool_printf(pool, "/dev/fd/%d", ends[1]), "-Xclang",
      "-opt-record-passes", "-Xclang", "unheap", "-Xclang", "-opt-record-format", "-Xclang",
      "yaml");
  const char *folder = links_with_plugin(&compiler->arguments) ? make_folder(pool) : nullptr;
  if (folder)
    add(pool, &extra, "-Wl,--thinlto-cache-dir=,--opt-remarks-passes,unheap",
        "-Wl,--opt-remarks-format,yaml,--opt-remarks-filename", "-Xlinker",
        pool_printf(pool, "%s/link.opt.ld.yaml", folder));

  pid_t child = start_clang(compiler, extra, reporting_options(compiler), true);
  close(ends[1]);
  Text text = read_all(pool, ends[0], "clang's record");
  bool succeeded = exit_status(child) == 0;
  if (succeeded)
    parse_records(pool, records, text, "clang's record");
  if (succeeded && folder)
    read_records(pool, records, folder);
  if (folder)
    remove_folder(folder);
  return succeeded;
}

static int compile_and_explain(const Compiler *compiler) {
  if (compiler->arguments.reads_stdin)
    make_stdin_rewindable(compiler->pool);
  Records records = {};
  bool gathered = gather_records(compiler, &records);
  int status = exit_status(start_clang(compiler, (Words){}, compiler->options, false));
  if (status != 0)
    return status;
  if (!gathered)
    fail("no verdicts for -m: this command fails once -g is added");
  settle_records(&records);
  // Unbuffered, each line would be several writes, and mix with those of parallel jobs.
  setvbuf(stderr, nullptr, _IOLBF, BUFSIZ);
  each (record, records)
    print_record(stderr, record);
  return 0;
}

int compile_command(Pool *pool, bool is_cxx, char **arguments) {
  const char *clang = getenv("UNHEAP_CLANG"), *options = getenv("UNHEAP_OPTIONS");
  Compiler compiler = {.pool = pool,
                       .arguments = read_arguments(pool, arguments),
                       .is_cxx = is_cxx,
                       .clang = clang && *clang ? clang : UNHEAP_CLANG,
                       .options = pool_printf(pool, "%s", options ? options : "")};
  find_own_files(&compiler);
  each (option, compiler.arguments.options)
    compiler.options = with_option(pool, compiler.options, *option);
  if (compiler.arguments.checks || compiler.arguments.profiles)
    compiler.options = with_libraries(&compiler, compiler.options);
  if (compiler.arguments.profiles && compiler.arguments.lto && compiler.arguments.other_linker)
    fail("--profile with -flto needs lld, where the plugin counts what stays on the heap");

  bool runs_pass = compiler.arguments.has_source || links_with_plugin(&compiler.arguments);
  if (compiler.arguments.detail && runs_pass && !compiler.arguments.makes_no_code)
    return compile_and_explain(&compiler);
  setenv("UNHEAP_OPTIONS", compiler.options, true);
  execvp(compiler.clang, command_line(&compiler, (Words){}));
  fail_to_run(&compiler, errno);
}
