// zaudit-collect: the commands that a GPU host needs, in a program that links little.
#include "audit/cli/collector_commands.h"
#include "audit/cli/dispatch.h"

int main(int argc, char** argv) {
  return zaudit::dispatch("zaudit-collect", zaudit::kCollectorSummary, zaudit::collector_commands(),
                          argc, argv);
}
