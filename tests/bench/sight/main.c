/* sight [MAP...]: line of sight and regions beside their peers, as a line of JSON for each. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/bench/sight/bench.h"

#define ROUNDS 9

void require(bool condition, const char *what)
{
	if (condition)
		return;
	fprintf(stderr, "sight: it is not so that %s\n", what);
	exit(EXIT_FAILURE);
}

static double processor_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int by_value(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

void race(const struct job jobs[2], double nanoseconds[2])
{
	double times[2][ROUNDS];

	for (int turn = 0; turn < 2 * ROUNDS; turn++) {
		const struct job *job = &jobs[turn % 2];
		double start = processor_ns();
		job->run(job->data);
		times[turn % 2][turn / 2] = (processor_ns() - start) / (double)job->count;
	}
	for (int i = 0; i < 2; i++) {
		qsort(times[i], ROUNDS, sizeof(double), by_value);
		nanoseconds[i] = times[i][ROUNDS / 2];
	}
}

void report(struct result result, const char *work_format, ...)
{
	char work[256];
	va_list arguments;

	va_start(arguments, work_format);
	vsnprintf(work, sizeof(work), work_format, arguments);
	va_end(arguments);
	for (char *at = work; *at; at++)
		if (*at == '"' || *at == '\\' || (unsigned char)*at < ' ')
			*at = '?';
	printf("{\"work\":\"%s\",\"ours\":%.4g,\"peer\":%.4g,\"peer_name\":\"%s\",\"unit\":\"%s\","
	       "\"target\":\"%s\",\"met\":%s}\n",
	       work, result.ours, result.peer, result.peer_name, result.unit, result.target,
	       result.ours <= result.peer * result.worst_ratio ? "true" : "false");
	fflush(stdout);
}

static void bench_map(struct map map)
{
	bench_lines(&map);
	bench_regions(&map);
	bench_release(&map);
	free(map.points);
}

int main(int argc, char **argv)
{
	bench_scaling();
	bench_map(map_generate(100));
	bench_map(map_generate(1000));
	bench_map(map_generate(34804));
	for (int i = 1; i < argc; i++)
		bench_map(map_load(argv[i]));
	return EXIT_SUCCESS;
}
