/*
 * The configuration's [rule]s. They listen to events, and post batches to the core's queue. Each
 * batch carries its event's cause (scene/undo-log.h) on to the events that it makes in turn.
 *
 * A rule on a schedule goes by the schedules' state, not by their events. Each period that it meets
 * gets a mark (scene/schedule/periods.h), whose row is written together with the rule's changes.
 */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/core/services.h"

struct rules *rules_create(struct services *services);

/* No more fire. What is posted may still be answered, until rules_destroy(). */
void rules_stop(struct rules *rules);
void rules_destroy(struct rules *rules);

/* Borrows the sections until the next call. A rule that stays keeps its count. */
void rules_configure(struct rules *rules, const struct sections *sections);

/* Whether a rule has fired whose batch has not been answered. */
bool rules_are_pending(const struct rules *rules);
