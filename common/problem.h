/* Why something failed: a negative errno, which maps to a code on the wire, and a sentence. */
#pragma once

#include <errno.h>
#include <stddef.h>

struct problem {
	int error;
	int id;            /* an `enum error_id` from problem_raise(), or 0 */
	char subject[65];  /* what that is about, if `id` is not 0 */
	char message[512]; /* one line of valid UTF-8, whatever went into it */
};

/*
 * Returns `error`, which is one of -EBUSY (not-ready), -EINVAL (invalid), -ENOENT (not-found),
 * -E2BIG (limit), -EACCES (denied), -EIO (storage) and -ETIME (timeout). `problem` may be NULL.
 * The arguments may point into `problem`.
 */
int problem_set(struct problem *problem, int error, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Puts words before the message, and keeps the rest. Returns the problem's error. */
int problem_prefix(struct problem *problem, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
