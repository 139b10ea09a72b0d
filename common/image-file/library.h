/* Loading a decoder's library at its first use. It is never unloaded. */
#pragma once

#include "common/problem.h"

/* A decoder lists the functions that it calls as X(name), and passes that list these two. */
#define LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define LIBRARY_NAME(name) #name,

struct library {
	const char *soname;
	const char *package;      /* Debian's */
	const char *const *names; /* ends in NULL; may include those of the libraries beneath it */
};

/* Fills `functions`, a struct with a pointer for each name. `file` is for the message. */
int library_load(const struct library *library, void *functions, const char *file,
		 struct problem *problem);
