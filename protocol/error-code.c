#include "protocol/error-code.h"

#include <errno.h>
#include <string.h>

#include "common/array.h"

static const struct {
	int error;
	const char *code;
} codes[] = {
	{-EBUSY, "not-ready"}, {-EINVAL, "invalid"}, {-ENOENT, "not-found"}, {-E2BIG, "limit"},
	{-EACCES, "denied"},   {-EIO, "storage"},    {-ETIME, "timeout"},    {-ENOMEM, "limit"},
};

const char *error_code_name(int error)
{
	for (size_t i = 0; i < ARRAY_LENGTH(codes); i++)
		if (codes[i].error == error)
			return codes[i].code;
	return "invalid";
}

int error_code_parse(const char *code)
{
	for (size_t i = 0; i < ARRAY_LENGTH(codes); i++)
		if (strcmp(codes[i].code, code) == 0)
			return codes[i].error;
	return -EPROTO;
}
