#include "daemon/rules/rules.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/digest.h"
#include "common/text.h"
#include "daemon/core/core.h"
#include "daemon/credit/credit.h"
#include "daemon/credit/durable.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/schedule/periods.h"
#include "daemon/scene/schedule/schedules.h"
#include "daemon/store/records.h"

enum {
	DEPTH_MAX = 8,
	BUCKETS = 4096,
};

/* Each has its own limit on the batches that wait, so that no loop or flood crowds out the rest. */
enum origin {
	ORIGIN_OWNER,
	ORIGIN_RULE,
	ORIGIN_DRAW_CLIENT,
	ORIGIN_COUNT
};

static const size_t pending_max[ORIGIN_COUNT] = {65536, 1024, 1024};

struct rule {
	const struct section *section;
	uint64_t key;      /* of its type, and of its pattern up to the first * */
	struct rule *next; /* in its bucket */

	struct tally {
		int count;
		int64_t last_ns;
		bool is_tainted;
	} tally;
};

struct rules {
	struct services *services;
	struct scene *scene;
	struct event_listener listener;
	size_t pending[ORIGIN_COUNT];

	struct rule *items;
	size_t count;
	struct rule **buckets;
	struct rule **matches; /* room for them all */
};

static void on_answered(void *pending, struct batch *batch)
{
	--*(size_t *)pending;
}

bool rules_are_pending(const struct rules *rules)
{
	return rules->pending[ORIGIN_OWNER] || rules->pending[ORIGIN_RULE] ||
	       rules->pending[ORIGIN_DRAW_CLIENT];
}

static struct batch *create_batch(const struct section *section)
{
	struct caller caller = caller_of_section("rule", section->name);
	struct batch *batch = batch_create(&caller);

	batch->is_begun = section->request_count > 1;
	for (size_t i = 0; i < section->request_count; i++)
		batch_add_line(batch, section->requests[i]);
	return batch;
}

static bool changes_credit(const struct rules *rules, const struct rule *rule)
{
	struct batch *batch = create_batch(rule->section);
	bool changes = batch_is_durable(rules->scene, batch);

	batch_destroy(batch);
	return changes;
}

/* Counts an event, and returns whether the rule fires. Whatever was counted is among its causes. */
static bool count(const struct rules *rules, struct rule *rule, struct cause *cause)
{
	const struct options *options = &rule->section->options;
	const struct value *during = options_get(options, RULE_OPTION_DURING);
	const struct value *within = options_get(options, RULE_OPTION_WITHIN);
	const struct value *every = options_get(options, RULE_OPTION_EVERY);
	struct tally *tally = &rule->tally;

	if ((during && !schedules_allow(rules->scene, during->text)) ||
	    (cause->is_tainted && changes_credit(rules, rule)))
		return false;
	if (within && rules->scene->now_ns - tally->last_ns > within->duration_ns)
		*tally = (struct tally){0};
	cause->is_tainted |= tally->is_tainted;
	*tally = (struct tally){tally->count + 1, rules->scene->now_ns, cause->is_tainted};
	if (every && tally->count < every->integer)
		return false;
	*tally = (struct tally){0};
	return true;
}

/* Returns the batch, which is posted and not yet made, or NULL. */
static struct batch *fire(struct rules *rules, struct rule *rule, struct cause cause)
{
	if (!count(rules, rule, &cause))
		return NULL;

	enum origin origin = cause.is_tainted ? ORIGIN_DRAW_CLIENT
			     : cause.depth    ? ORIGIN_RULE
					      : ORIGIN_OWNER;
	if (cause.depth >= DEPTH_MAX) {
		log_warning("configuration: %s: [rule %s] is stopped, since rules have caused one "
			    "another %d deep",
			    rule->section->origin, rule->section->name, DEPTH_MAX);
		return NULL;
	}
	if (rules->pending[origin] >= pending_max[origin]) {
		log_warning("configuration: %s: [rule %s] is stopped, since %zu rules wait already",
			    rule->section->origin, rule->section->name, pending_max[origin]);
		return NULL;
	}

	struct batch *batch = create_batch(rule->section);
	batch->caller.is_tainted = cause.is_tainted;
	batch->caller.depth = cause.depth + 1;
	batch->answered = on_answered;
	batch->data = &rules->pending[origin];
	rules->pending[origin]++;
	core_post(rules->services, batch);
	return batch;
}

/* A period is met once, whether or not the rule's `during` and `count` then let it fire. */
static void meet(struct rules *rules, struct rule *rule, const char *period, bool opens)
{
	struct batch *batch = opens ? NULL : fire(rules, rule, (struct cause){0});
	struct buffer row = {0};

	records_of_period(rule->section->name, period, opens, batch ? &batch->rows : &row);
	if (!batch)
		credit_write_soon(rules->services->credit, &row);
	buffer_finish(&row);
	periods_mark(rules->scene, rule->section->name, period, opens);
}

/*
 * A period that the date has stepped back out of has not ended, if it comes again by tomorrow: the
 * rules on its beginning will not fire again.
 */
static bool has_ended(const struct scene *scene, const char *period)
{
	char *name;
	int64_t id = strtoll(period, &name, 10);
	const struct schedule *schedule =
		object_table_find(schedules_table(scene), name + (*name == ' '));
	int64_t today = calendar_day(calendar_local(scene_date_ns(scene) / NS_PER_SECOND));

	return !schedule || id < schedule->period.id || id / 100 > calendar_date(today + 1);
}

static void end_periods(struct rules *rules, struct rule *rule)
{
	for (struct period_mark *mark = LIST_FIRST(periods_open(rules->scene)), *next; mark;
	     mark = next) {
		next = LIST_NEXT(mark, link);
		if (strcmp(mark->rule, rule->section->name) == 0 &&
		    has_ended(rules->scene, mark->period))
			meet(rules, rule, mark->period, false);
	}
}

static void begin_periods(struct rules *rules, struct rule *rule)
{
	const struct trigger *trigger = rule->section->trigger;
	char period[LIMIT_NAME_BYTES + 32];

	FOR_EACH_OBJECT(const struct schedule, schedule, schedules_table(rules->scene)) {
		if (!schedule->active || !text_match(trigger->pattern, schedule->object.name))
			continue;
		snprintf(period, sizeof(period), "%" PRId64 " %s", schedule->period.id,
			 schedule->object.name);
		if (!periods_have(rules->scene, rule->section->name, period))
			meet(rules, rule, period, trigger->type == EVENT_SCHEDULE_ENDED);
	}
}

/* Ends come first. What is to be switched off is then stored no later than what switches it on. */
static void follow_schedules(struct rules *rules)
{
	for (size_t i = 0; i < rules->count; i++)
		if (rules->items[i].section->trigger->type == EVENT_SCHEDULE_ENDED)
			end_periods(rules, &rules->items[i]);
	for (size_t i = 0; i < rules->count; i++)
		if (trigger_is_on_schedule(rules->items[i].section->trigger))
			begin_periods(rules, &rules->items[i]);
}

static uint64_t key_of_type(enum event_type type)
{
	return digest_bytes(&type, sizeof(type));
}

static int by_place(const void *a, const void *b)
{
	const struct rule *first = *(struct rule *const *)a;
	const struct rule *second = *(struct rule *const *)b;

	return (first > second) - (first < second);
}

/* Looks up each beginning of the name, so the cost does not grow with the rules on other names. */
static size_t find_matches(struct rules *rules, const struct scene_event *event)
{
	uint64_t key = key_of_type(event->type);
	size_t found = 0;

	for (const char *at = event->name;; key = digest_more(key, at++, 1)) {
		for (struct rule *rule = rules->buckets[key % BUCKETS]; rule; rule = rule->next)
			if (rule->key == key && found < rules->count &&
			    rule->section->trigger->type == event->type &&
			    text_match(rule->section->trigger->pattern, event->name))
				rules->matches[found++] = rule;
		if (*at == '\0')
			return found;
	}
}

/*
 * Some events follow from many objects at once. Those are tainted for good once the draw socket
 * has touched any object of their kinds.
 */
static uint64_t nouns_behind(enum event_type type)
{
	const uint64_t screen = NOUN_BIT(NOUN_WINDOW) | NOUN_BIT(NOUN_DISPLAY);

	if (type == EVENT_SIGHT_ENTER || type == EVENT_SIGHT_LEAVE)
		return screen | NOUN_BIT(NOUN_CONE) | NOUN_BIT(NOUN_WALL) | NOUN_BIT(NOUN_TARGET) |
		       NOUN_BIT(NOUN_SPACE) | NOUN_BIT(NOUN_POINTER) | NOUN_BIT(NOUN_CLEAR);
	if (type == EVENT_OUTPUT_CHANGED || type == EVENT_SCREEN_CHANGED)
		return screen;
	if (type == EVENT_PRESS)
		return NOUN_BIT(NOUN_WINDOW);

	/* These carry their own taint. Any other might follow from anything. */
	return type == EVENT_SIGNAL || text_match("timer.*", event_table[type].name) ? 0
										     : UINT64_MAX;
}

static void hear(void *data, const struct scene_event *event)
{
	struct rules *rules = data;
	size_t found = rules->count ? find_matches(rules, event) : 0;

	if (rules->count && event->type == EVENT_SCHEDULE_UPDATED)
		follow_schedules(rules);
	if (found == 0)
		return;

	char *fields = memory_copy_text(event->fields);
	struct words words = {0};
	struct cause cause = event->cause;

	cause.is_tainted |= (rules->services->tainted_nouns & nouns_behind(event->type)) != 0;
	words_split(&words, fields, strlen(fields), NULL);
	qsort((void *)rules->matches, found, sizeof(void *), by_place);
	for (size_t i = 0; i < found; i++)
		if (trigger_matches_fields(rules->matches[i]->section->trigger, &words))
			fire(rules, rules->matches[i], cause);
	words_finish(&words);
	free(fields);
}

static void add_to_index(struct rules *rules, struct rule *rule)
{
	const struct trigger *trigger = rule->section->trigger;

	rule->key = digest_more(key_of_type(trigger->type), trigger->pattern,
				strcspn(trigger->pattern, "*"));
	rule->next = rules->buckets[rule->key % BUCKETS];
	rules->buckets[rule->key % BUCKETS] = rule;
}

void rules_configure(struct rules *rules, const struct sections *sections)
{
	struct rules old = *rules;

	rules->count = sections->count;
	rules->items = memory_new((rules->count + 1) * sizeof(*rules->items));
	rules->matches = (struct rule **)memory_new((rules->count + 1) * sizeof(void *));
	rules->buckets = (struct rule **)memory_new((rules->count ? BUCKETS : 1) * sizeof(void *));
	for (size_t i = 0; i < rules->count; i++) {
		struct rule *rule = &rules->items[i];

		rule->section = &sections->items[i];
		if (!trigger_is_on_schedule(rule->section->trigger))
			add_to_index(rules, rule);
		for (const struct rule *before = old.items;
		     before && before < old.items + old.count; before++)
			if (before->tally.count &&
			    strcmp(before->section->name, rule->section->name) == 0)
				rule->tally = before->tally;
	}
	free(old.items);
	free((void *)old.matches);
	free((void *)old.buckets);
}

struct rules *rules_create(struct services *services)
{
	struct rules *rules = memory_new(sizeof(*rules));

	*rules = (struct rules){services, services->scene, .listener = {hear, .data = rules}};
	TAILQ_INSERT_TAIL(&services->events.listeners, &rules->listener, link);
	return rules;
}

void rules_stop(struct rules *rules)
{
	TAILQ_REMOVE(&rules->services->events.listeners, &rules->listener, link);
}

void rules_destroy(struct rules *rules)
{
	free(rules->items);
	free((void *)rules->matches);
	free((void *)rules->buckets);
	free(rules);
}
