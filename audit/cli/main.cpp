#include "audit/cli/commands.h"
#include "audit/cli/dispatch.h"

// jemalloc's settings. Huge pages spare an audit a fifth of its time, and threads that share two
// arenas reuse each other's memory.
extern "C" {
const char* malloc_conf = "thp:always,narenas:2";  // NOLINT(*-non-const-global-variables)
}

int main(int argc, char** argv) {
  return zaudit::dispatch("zaudit", zaudit::kProgramSummary, zaudit::commands(), argc, argv);
}
