/* Commands that are declared but not built yet. */
#include "client/ctl/commands.h"
