/* Why something failed: a negative errno, which maps to a code on the wire, and a sentence. */
#pragma once

#include <errno.h>
#include <stddef.h>

struct problem {
	int error;
	char message[512]; /* one line of valid UTF-8, whatever went into it */
};

/*
 * Returns `error`, which is one of -EBUSY (not-ready), -EINVAL (invalid), -ENOENT (not-found),
 * -E2BIG (limit), -EACCES (denied), -EIO (storage) and -ETIME (timeout). `problem` may be NULL.
 * The arguments may point into `problem`, so that a message can be given a prefix.
 */
int problem_set(struct problem *problem, int error, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
