/* Completion for bash and zsh, whose scripts only ask `oozectl --complete WORD...`. */
#pragma once

#include <stddef.h>

/*
 * Prints what the last of the words could become, one to a line, each
 * with a tab and a description. The line `:files` asks for file names, `:command` for a command.
 */
int complete(char *const *words, size_t count);
