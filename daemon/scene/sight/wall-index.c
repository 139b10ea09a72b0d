/* The index of each space's walls, and the queue of those that have changes to take in. */
#include "daemon/memory.h"
#include "daemon/scene/sight-private.h"

static void finish(void *object)
{
	struct realm *realm = object;

	if (realm->behind)
		TAILQ_REMOVE(&realm->sight->behind_realms, realm, behind_link);
	sight_index_finish(&realm->index);
}

const struct object_type realm_kind = {"realm", sizeof(struct realm), SIZE_MAX, finish};

struct realm *realm_hold(struct realm *realm)
{
	realm->references++;
	return realm;
}

struct realm *realm_obtain(struct sight *sight, const char *space)
{
	struct realm *realm = object_table_find(&sight->realms, space);

	if (!realm) {
		realm = memory_check(object_table_insert(&sight->realms, space, NULL));
		realm->sight = sight;
		if (sight_index_init(&realm->index) < 0)
			memory_check(NULL);
	}
	return realm_hold(realm);
}

void realm_release(struct realm *realm)
{
	if (--realm->references == 0)
		object_table_remove(&realm->sight->realms, realm);
}

static void fall_behind(struct realm *realm)
{
	if (!realm->behind)
		TAILQ_INSERT_TAIL(&realm->sight->behind_realms, realm, behind_link);
	realm->behind = true;
}

void realm_add(struct realm *realm, struct sight_run *run)
{
	sight_index_add(&realm->index, run);
	fall_behind(realm);
}

void realm_remove(struct realm *realm, struct sight_run *run)
{
	sight_index_remove(&realm->index, run);
	fall_behind(realm);
}

static void outdate_gazes(const struct realm *realm, int64_t *budget)
{
	struct sight *sight = realm->sight;

	for (struct gaze *gaze = TAILQ_FIRST(&sight->gazes); gaze; gaze = TAILQ_NEXT(gaze, link))
		if (gaze->realm == realm)
			gaze_outdate(sight, gaze);
	*budget -= (int64_t)sight->cones.count / 4;
}

/* One that is not done goes to the back, so a huge map does not hold up another space. */
void realms_work(struct sight *sight, int64_t *budget)
{
	while (!TAILQ_EMPTY(&sight->behind_realms) && *budget > 0) {
		struct realm *realm = TAILQ_FIRST(&sight->behind_realms);
		uint64_t edition = realm->index.view->edition;
		int status = sight_index_update(&realm->index, budget);

		if (status < 0)
			memory_check(NULL);
		TAILQ_REMOVE(&sight->behind_realms, realm, behind_link);
		realm->behind = false;
		if (status > 0)
			fall_behind(realm);
		if (realm->index.view->edition != edition)
			outdate_gazes(realm, budget);
	}
}
