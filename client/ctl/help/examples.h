/* The example that opens each command's help, and its entry in the manual. */
#pragma once

/* Whole lines, for the command of this name; "" names oozectl itself. Empty if there is none. */
const char *example_for(const char *name);
