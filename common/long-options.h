/* For the programs that use getopt_long(). */
#pragma once

#include <getopt.h>
#include <string.h>

#include "common/problem.h"
#include "common/text.h"

/* Says what is wrong with the `word` for which getopt_long() has returned ':' or '?'. */
static inline int long_options_refuse(const struct option *known, int letter, const char *word,
				      struct problem *problem)
{
	struct nearest nearest = {.word = word + strspn(word, "-")};

	if (letter == ':')
		return problem_set(problem, -EINVAL, "'%s' needs a value", word);
	for (; known->name; known++)
		nearest_offer(&nearest, known->name);
	return problem_set(problem, -EINVAL, "unknown option '%s'%s", word,
			   nearest_hint(&nearest, "--"));
}
