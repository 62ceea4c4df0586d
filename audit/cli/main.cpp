#include "audit/cli/commands.h"
#include "audit/cli/dispatch.h"

int main(int argc, char** argv) {
  return zaudit::dispatch("zaudit", zaudit::kProgramSummary, zaudit::commands(), argc, argv);
}
