/* The line that follows each error, and says what to type next. */
#pragma once

#include "protocol/request.h"

#define STEP_JOIN(group) "sudo usermod -aG " group " \"$USER\"   # then log in again"

/* What was typed. Each may be NULL, and must outlive the calls below. */
void next_step_init(const struct request_spec *command, const char *noun, const char *socket);

/*
 * Chooses the step for the error that is about to be reported. In `step`, {} is the subject, {key}
 * that without its dashes, {folder} the folder that holds it, {oozectl} the program with its
 * --socket, and {command} as much of a command's name as was typed.
 */
void next_step_suggest(const char *step, const char *subject);

/* Each suggests one if it can: by a problem's identifier, or for a file that cannot be read. */
void next_step_for_problem(const struct problem *problem);
void next_step_for_file(const char *path);

/* Writes the step to stderr, unless it is the same as the last. */
void next_step_print(int status);
