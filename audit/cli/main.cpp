#include "audit/cli/commands.h"
#include "audit/cli/dispatch.h"

int main(int argc, char** argv) {
  return zaudit::dispatch("zaudit", "Checks a GPU cluster's cabling against its plan",
                          zaudit::commands(), argc, argv);
}
