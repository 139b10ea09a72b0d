/*
 * How much the process has allocated, in every thread and library. malloc() itself is counted, so
 * no kind of object can be left out.
 */
#pragma once

#include <stddef.h>

size_t heap_bytes(void);

/* Its private resident memory, which includes the holes in the heap. 0 if that is not known. */
size_t heap_resident_bytes(void);

/* Gives the whole pages in those holes back to the system. */
void heap_trim(void);
