/* Picture files to the daemon. Each function returns an exit status, having said what went wrong.
 */
#pragma once

#include "client/ctl/context.h"
#include "common/image-file/image-file.h"
#include "protocol/limit.h"

/* For `image set`. A path of `-` is standard input. */
int upload_image(struct context *context, const char *path, const char *name, bool owned,
		 bool temporary);

/* Sends a first frame as a temporary image, and gives its name, which follows from its pixels. */
int upload_icon(struct context *context, const char *path, char name[LIMIT_NAME_BYTES + 1]);

/*
 * Sends the files of a `picture set` as temporary images, at the size that the request will show
 * them, and gives what its `image` should be. Several are a slideshow.
 */
int upload_pictures(struct context *context, const struct request *request,
		    const char *const *paths, int count, char name[LIMIT_NAME_BYTES + 1]);
