#include "daemon/input/chores.h"

#include <stdbool.h>
#include <stdlib.h>

#include "daemon/memory.h"

#define RUNNING_MAX 2

struct chore {
	uv_work_t request;
	struct chores *chores;
	struct chore *next;
	void (*work)(void *data);
	void (*done)(void *data);
	void *data;
};

struct chores {
	uv_loop_t *loop;
	struct chore *waiting;
	unsigned running;
	bool abandoned;
};

static void start_waiting(struct chores *chores);

static void on_work(uv_work_t *request)
{
	struct chore *chore = request->data;

	chore->work(chore->data);
}

static void on_done(uv_work_t *request, int status)
{
	struct chore *chore = request->data;
	struct chores *chores = chore->chores;

	if (chore->done)
		chore->done(chore->data);
	free(chore);
	chores->running--;
	start_waiting(chores);
	if (chores->abandoned && !chores->running)
		free(chores);
}

static void start_waiting(struct chores *chores)
{
	while (chores->waiting && chores->running < RUNNING_MAX) {
		struct chore *chore = chores->waiting;

		chores->waiting = chore->next;
		chores->running++;
		chore->request.data = chore;
		uv_queue_work(chores->loop, &chore->request, on_work, on_done);
	}
}

struct chores *chores_create(uv_loop_t *loop)
{
	struct chores *chores = memory_new(sizeof(*chores));

	chores->loop = loop;
	return chores;
}

void chores_destroy(struct chores *chores)
{
	chores->abandoned = true;
	if (!chores->running)
		free(chores);
}

void chores_add(struct chores *chores, void (*work)(void *data), void (*done)(void *data),
		void *data)
{
	struct chore **end = &chores->waiting;

	while (*end)
		end = &(*end)->next;
	*end = memory_new(sizeof(**end));
	**end = (struct chore){.chores = chores, .work = work, .done = done, .data = data};
	start_waiting(chores);
}
