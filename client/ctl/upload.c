#include "client/ctl/upload.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/send-frame.h"
#include "common/digest.h"

_Static_assert(IMAGE_FILE_SIDE_MAX == LIMIT_IMAGE_SIDE && IMAGE_FILE_FRAMES_MAX == LIMIT_FRAMES,
	       "the daemon must take what is decoded");

struct upload {
	struct context *context;
	const char *name;
	bool owned;
	bool temporary;
};

/* An exit status is positive, and so ends the decoding. */
static int take_frame(struct image_frame *frame, void *data)
{
	const struct upload *upload = data;
	int status = context_connect(upload->context);
	int error = status == STATUS_DONE ? send_frame(upload->context->ooze, upload->name, frame,
						       upload->owned, upload->temporary)
					  : 0;

	return error ? context_fail(upload->context, error) : status;
}

static int refuse_file(const char *path, const struct problem *problem)
{
	next_step_for_file(path);
	return complain_of(problem);
}

static int upload_file(struct upload upload, const char *path, struct image_target target)
{
	struct buffer contents = {0};
	struct problem problem;
	int result = image_file_load(path, &contents, &problem);

	if (result == 0)
		result = image_file_decode(&contents, path, target,
					   (struct image_sink){take_frame, &upload}, &problem);
	buffer_finish(&contents);
	return result < 0 ? refuse_file(path, &problem) : result;
}

int upload_image(struct context *context, const char *path, const char *name, bool owned,
		 bool temporary)
{
	return upload_file((struct upload){context, name, owned, temporary}, path,
			   (struct image_target){0});
}

int upload_icon(struct context *context, const char *path, char name[LIMIT_NAME_BYTES + 1])
{
	struct image_frame frame = {.count = 1};
	struct image_file *image = &frame.image;
	struct problem problem;

	if (image_file_read(path, IMAGE_TARGET_ICON, image, &problem) < 0)
		return refuse_file(path, &problem);
	snprintf(name, LIMIT_NAME_BYTES + 1, "icon/%016" PRIx64,
		 digest_bytes(image->rgba, (size_t)image->width * (size_t)image->height * 4) +
			 (uint64_t)image->width);

	int status = take_frame(&frame, &(struct upload){context, name, .temporary = true});
	free(image->rgba);
	return status;
}

/* An option of the request, or else that of the picture as it is now. */
static void take_setting(const struct request *request, const struct ooze_fields *now, size_t index,
			 struct value *value)
{
	const struct field *field = &picture_option_table.fields[index];
	const char *text = now ? ooze_fields_text(now, field->name) : NULL;

	if (options_get(&request->options, index))
		*value = *options_get(&request->options, index);
	else if (text)
		value_parse(field, text, value, NULL);
}

static double reply_number(const struct ooze_fields *fields, const char *key)
{
	return fields ? ooze_fields_number(fields, key, 1) : 1;
}

/* A question that fails leaves the size as it was, and the request itself then says why. */
static struct image_target find_target(struct ooze *ooze, const struct request *request)
{
	struct value size = {0};
	struct value fit = {.choice = PICTURE_FIT_CONTAIN};
	struct value space = {.text = ""};
	struct value screen = {.text = ""};
	char screen_name[LIMIT_NAME_BYTES + 1];
	char question[LIMIT_NAME_BYTES + 32];

	snprintf(question, sizeof(question), "picture list %s", request->arguments[0].text);

	const struct ooze_fields *now = ooze && ooze_request(ooze, question, NULL) == 0
						? ooze_message_item(ooze_reply(ooze), 0)
						: NULL;
	take_setting(request, now, PLACEMENT_OPTION_SIZE, &size);
	take_setting(request, now, PICTURE_OPTION_FIT, &fit);
	take_setting(request, now, PLACEMENT_OPTION_SPACE, &space);
	take_setting(request, now, PLACEMENT_OPTION_SCREEN, &screen);
	snprintf(question, sizeof(question), "space list %s", space.text);
	snprintf(screen_name, sizeof(screen_name), "%s", screen.text);
	if (size.size.width.amount == 0)
		return (struct image_target){0};

	const struct ooze_fields *item =
		ooze && *space.text && ooze_request(ooze, question, NULL) == 0
			? ooze_message_item(ooze_reply(ooze), 0)
			: NULL;
	double space_width = item ? reply_number(item, "width") : 0;
	double space_height = reply_number(item, "height");
	if (item && !*screen_name && ooze_fields_text(item, "screen"))
		snprintf(screen_name, sizeof(screen_name), "%s", ooze_fields_text(item, "screen"));

	const struct ooze_fields *status = ooze ? context_ask_screen(ooze, screen_name) : NULL;
	if (!status)
		return IMAGE_TARGET_ICON;

	double width = reply_number(status, "width");
	double height = reply_number(status, "height");
	double scale = space_width > 0 ? fmin(width / space_width, height / space_height) : 1;

	struct dimensions pixels = size_in_pixels(size.size, width, height, scale);
	return (struct image_target){pixels.width, pixels.height,
				     .cover = fit.choice != PICTURE_FIT_CONTAIN,
				     .crop = fit.choice == PICTURE_FIT_COVER};
}

/*
 * Temporary images go when room is needed. A hidden picture keeps the first slides from making room
 * for the last, and takes them all with it if oozectl fails.
 */
static int hold_slides(struct context *context, const char *folder, const char *pattern)
{
	const struct ooze_option options[] = {OOZE_FLAG("hidden"), OOZE_FLAG("owned"), OOZE_END};
	int error = ooze_picture_set(context->ooze, folder, pattern, options);

	return error ? context_fail(context, error) : STATUS_DONE;
}

int upload_pictures(struct context *context, const struct request *request,
		    const char *const *paths, int count, char name[LIMIT_NAME_BYTES + 1])
{
	char own[32];
	char slide[LIMIT_NAME_BYTES + 1];
	int status = STATUS_DONE;

	/* With no daemon, a bad file is still reported first. */
	if (ooze_connect(context->socket_path, 0, &context->ooze) == 0)
		status = context_connect(context);

	struct image_target target = find_target(context->ooze, request);
	target.shrink = count > 1;
	snprintf(own, sizeof(own), "picture/%016" PRIx64,
		 (uint64_t)clock_now_ns() * DIGEST_PRIME + (uint64_t)getpid());
	snprintf(name, LIMIT_NAME_BYTES + 1, "%s%s", own, count > 1 ? "/*" : "");
	for (int i = 0; status == STATUS_DONE && i < count; i++) {
		snprintf(slide, sizeof(slide), "%s/" IMAGE_SLIDE_FORMAT, own, i + 1);
		status = upload_file(
			(struct upload){context, count > 1 ? slide : own, .temporary = true},
			paths[i], target);
		if (status == STATUS_DONE && count > 1 && i == 0)
			status = hold_slides(context, own, name);
	}
	return status;
}
