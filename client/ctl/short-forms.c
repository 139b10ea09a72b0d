#include "client/ctl/short-forms.h"

#include "client/ctl/arguments.h"
#include "client/ctl/upload.h"

static void drop_words(char **first, char **end)
{
	while ((*first++ = *end++))
		continue;
}

/* The option that an operand is, if it is written as on the socket: `at=top`, or `hidden`. */
static const struct field *as_option(const struct option_table *table, const char *word)
{
	size_t length = strcspn(word, "=");
	int index = options_find(table, word, length);

	return index >= 0 && (word[length] || value_is_flag(&table->fields[index]))
		       ? &table->fields[index]
		       : NULL;
}

/* A path need not be a valid name, so `--icon FILE` goes before the words are parsed. */
static void take_icon_file(struct short_forms *forms, const struct option_table *table, char **argv)
{
	const struct field *icon = argument_option(table, "--icon");

	for (char **cursor = argv; icon && *cursor;) {
		char **first = cursor;
		struct argument argument;

		if (argument_read(&cursor, table, &argument, NULL) < 0)
			continue;
		if (!argument.option && as_option(table, argument.text) == icon)
			argument = (struct argument){icon, strchr(argument.text, '=') + 1};
		if (argument.option != icon || !image_file_is_path(argument.text))
			continue;
		forms->file_option = icon;
		forms->files[0] = argument.text;
		forms->file_count = 1;
		drop_words(first, cursor);
		cursor = first;
	}
}

/*
 * Where the operand after the name is, or NULL if there is none or `option` is given in full. If
 * `any_word`, one that could be a flag will do when there is no other: a text may read "hidden".
 */
static char **find_second(const struct option_table *table, const struct field *option,
			  bool any_word, char **argv)
{
	char **second = NULL;
	char **flag = NULL;
	bool named = false;

	for (char **cursor = argv; *cursor;) {
		char **word = cursor;
		struct argument argument;

		if (argument_read(&cursor, table, &argument, NULL) < 0)
			return NULL;
		if (!argument.option && !named && !strchr(*word, '=')) {
			named = true;
			continue;
		}

		const struct field *given =
			argument.option ? argument.option : as_option(table, *word);
		if (given && given == option)
			return NULL;
		if (!given && !second &&
		    (any_word || !option || !strchr(*word, '=') || image_file_is_path(*word)))
			second = word;
		if (given && !argument.option && !flag && !strchr(*word, '='))
			flag = word;
	}
	return second || !any_word ? second : flag;
}

static const char *take_second(const struct option_table *table, size_t index, char **argv)
{
	char **second =
		find_second(table, &table->fields[index], table == &text_option_table, argv);
	const char *word = second ? *second : NULL;

	if (second)
		drop_words(second, second + 1);
	return word;
}

static int take_picture_files(struct short_forms *forms, char **argv)
{
	forms->file_option = &picture_option_table.fields[PICTURE_OPTION_IMAGE];
	for (const char *file;
	     (file = take_second(&picture_option_table, PICTURE_OPTION_IMAGE, argv));) {
		if (forms->file_count == LIMIT_SLIDES)
			return complain(STATUS_REFUSED, "a slideshow may have %d files",
					LIMIT_SLIDES);
		forms->files[forms->file_count++] = file;
	}
	return STATUS_DONE;
}

int short_forms_take(struct short_forms *forms, const struct request_spec *command, char **argv)
{
	const struct option_table *table = command->options;

	take_icon_file(forms, table, argv);
	if (table == &text_option_table || table == &gauge_option_table) {
		size_t index = table == &text_option_table ? TEXT_OPTION_TEXT : GAUGE_OPTION_VALUE;

		forms->option = &table->fields[index];
		forms->value = take_second(table, index, argv);
	}
	if (table == &picture_option_table)
		return take_picture_files(forms, argv);
	return STATUS_DONE;
}

int short_forms_apply(struct short_forms *forms, struct context *context, struct request *request)
{
	const struct option_table *table = request->spec->options;
	struct problem problem;

	if (forms->value &&
	    options_set(&request->options, table, forms->option->name, forms->value, &problem) < 0)
		return complain_of(&problem);
	if (forms->file_count == 0)
		return STATUS_DONE;

	int status = table == &picture_option_table
			     ? upload_pictures(context, request, forms->files, forms->file_count,
					       forms->image)
			     : upload_icon(context, forms->files[0], forms->image);
	if (status == STATUS_DONE)
		options_set(&request->options, table, forms->file_option->name, forms->image, NULL);
	return status;
}
