/* The codes of `error` replies, and the negative errno that each stands for. */
#pragma once

/* The wire's code for an error. -ENOMEM is `limit`; any other stranger is `invalid`. */
const char *error_code_name(int error);

/* The error for a code, or -EPROTO. */
int error_code_parse(const char *code);
