#include "daemon/sections.h"

#include "daemon/log.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/timer/timers.h"

void sections_apply_looks(struct scene *scene, const struct settings *settings)
{
	pointers_unconfigure(scene);
	for (size_t i = 0; i < settings->pointers.count; i++) {
		const struct section *section = &settings->pointers.items[i];
		pointers_configure(scene, section->name, &section->options);
	}

	styles_finish(timers_styles(scene));
	for (size_t i = 0; i < settings->styles.count; i++) {
		const struct section *section = &settings->styles.items[i];
		styles_define(timers_styles(scene), section->name, &section->options);
	}
}

/* Nobody is told of these, so they need not wait for the disk: a restart makes them again. */
void sections_start_timers(struct scene *scene, const struct settings *settings,
			   const struct settings *old)
{
	for (size_t i = 0; i < settings->timers.count; i++) {
		const struct section *section = &settings->timers.items[i];
		struct problem problem;
		if (object_table_find(timers_table(scene), section->name) ||
		    (old && sections_find(&old->timers, section->name)))
			continue;

		scene_begin(scene);
		if (timers_start(scene, section->name, section->duration_ns, &section->options, 0,
				 &problem) == 0) {
			scene_commit(scene);
			continue;
		}
		scene_rollback(scene);
		log_error("configuration: %s: [timer %s] cannot start: %s", section->origin,
			  section->name, problem.message);
	}
}
