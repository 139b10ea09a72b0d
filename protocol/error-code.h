/* The codes of `error` replies, and the negative errno that each stands for. */
#pragma once

#include "common/problem.h"
#include "generated/enums.h"

/* The wire's code for an error. -ENOMEM is `limit`; any other stranger is `invalid`. */
const char *error_code_name(int error);

/* The error for a code, or -EPROTO. */
int error_code_parse(const char *code);

/* As problem_set(), for an error that has a row under [cause], which gives the errno. */
int problem_raise(struct problem *problem, enum error_id id, const char *subject,
		  const char *format, ...) __attribute__((format(printf, 4, 5)));

/* The name of that row, or NULL for ERROR_OTHER; and back. */
const char *error_id_name(enum error_id id);
enum error_id error_id_parse(const char *name);
