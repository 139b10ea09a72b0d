#include "daemon/scene/sight/camera.h"

#include <string.h>

#include "daemon/scene/sight/target.h"

/* A pointer that a mouse moves is at a spot of the screen, so a camera would chase it for ever. */
static bool find_subject(const struct scene *scene, const struct space *space,
			 struct subject *subject)
{
	const char *name = space->camera.follow;

	return subject_find(scene, name, subject, NULL) == 0 &&
	       strcmp(subject->space, space->object.name) == 0 &&
	       (subject->kind == SUBJECT_TARGET || pointers_find(scene, name)->by_client);
}

void cameras_follow(struct scene *scene)
{
	struct subject subject;

	if (!spaces_of(scene)->may_follow)
		return;
	spaces_of(scene)->may_follow = false;
	FOR_EACH_OBJECT(struct space, space, &spaces_of(scene)->table) {
		if (!space->camera.follow[0])
			continue;
		spaces_of(scene)->may_follow = true;
		if (find_subject(scene, space, &subject))
			space_move_camera(
				scene, space,
				(struct space_point){
					subject.disc.center.x - space->size.width / 2.0,
					subject.disc.center.y - space->size.height / 2.0});
	}
}
