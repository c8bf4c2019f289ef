// The pass's options: one table and one parser, for flags, pass parameters and the environment.
#ifndef UNHEAP_OPTIONS_H
#define UNHEAP_OPTIONS_H

#include "shim/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint64_t max_slot;     // bytes in the largest slot for a block of constant size
  uint64_t guarded_slot; // bytes in the slot for a block of run-time size
  uint64_t max_frame;    // bytes in all of one frame's buffers
  uint64_t clone_budget; // instructions that clones may add, in percent of the module's
  uint64_t max_rewrites; // owners to rewrite before stopping; UINT64_MAX for all
  bool report_only;
  bool check;      // makes a wrong proof stop the program, under AddressSanitizer
  bool profile;    // counts each site's allocations at run time
  bool explain;    // adds a remark with the whole path of each escape
  bool users_only; // leaves out remarks that have no place in the user's own code
  const char *const *model_files;
  size_t model_file_count;
  const char *const *libraries; // folders of headers that are not the user's own
  size_t library_count;
} Options;

typedef enum { OPTION_SWITCH, OPTION_NUMBER, OPTION_MODEL_FILE, OPTION_LIBRARY } OptionKind;

typedef struct {
  const char *flag; // "unheap-", then the option's name
  const char *help;
  OptionKind kind;
  size_t field;
  uint64_t initial, least, most;
} OptionSpec;

// Ends with a NULL flag.
extern const OptionSpec option_specs[];

// One option as the user gave it: "max-slot=64" or "-unheap-max-slot=64", and where, for errors.
typedef struct {
  const char *text, *origin;
} Setting;

typedef bool PassStep(Host *host, LLVMModuleRef module, const Options *options);

// Runs `step` with these settings, of which later ones win, or fails the compilation on a bad one.
// Returns whether the module changed.
bool run_with_settings(PassStep *step, Host *host, LLVMModuleRef module, const Setting *settings,
                       size_t count);

#ifdef __cplusplus
}
#endif

#endif
