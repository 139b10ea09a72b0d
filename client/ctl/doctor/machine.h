/* Facts about this machine that decide whether the overlay can work, or belong in a report. */
#pragma once

#include "common/buffer.h"

/* kernel.yama.ptrace_scope; 0 without Yama. */
int machine_ptrace_scope(void);

/* The board or computer, and the system with its kernel. No host name or serial number. */
void machine_describe_board(struct buffer *text);
void machine_describe_system(struct buffer *text);
