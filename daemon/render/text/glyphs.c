#include "daemon/render/text/glyphs.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "daemon/memory.h"

/*
 * The paths of the pen's centre, on a grid 100 high with y down. `M x y` lifts the pen and moves,
 * `L x y` draws a line, and `A x y rx ry from to` draws an arc of an ellipse between two angles,
 * after a line to its start if the pen is down; `U` lifts the pen.
 */
static const struct design {
	int width;
	const char *path;
} designs[128] = {
	['0'] = {54, "A27 31 27 31 180 0 A27 69 27 31 0 -180 L0 31"},
	['1'] = {54, "M9 19 L34 0 L34 100"},
	['2'] = {54, "A27 25 25 25 162 -35 L2 100 L54 100"},
	['3'] = {54, "A26 23 24 23 152 -90 L21 46 A26 73 28 27 90 -152"},
	['4'] = {54, "M41 100 L41 0 L-2 71 L57 71"},
	['5'] = {54, "M48 0 L9 0 A25 68 29 32 132 -143"},
	['6'] = {54, "M38 0 A27 72 28 28 148 510"},
	['7'] = {54, "M1 0 L54 0 L16 100"},
	['8'] = {54, "A27 22 23 22 0 360 U A27 72 28 28 0 360"},
	['9'] = {54, "M16 100 A27 28 28 28 -32 330"},
	[':'] = {6, "A3 29 1 1 0 360 U A3 77 1 1 0 360"},
	['.'] = {4, "A2 99 1 1 0 360"},
	[' '] = {12, ""},
	[','] = {6, "M6 96 L0 112"},
	['!'] = {4, "M2 0 L2 68 U A2 99 1 1 0 360"},
	['?'] = {46, "A23 22 23 22 160 -50 L22 56 L22 68 U A22 99 1 1 0 360"},
	['\''] = {0, "M0 0 L0 22"},
	['"'] = {24, "M0 0 L0 22 M24 0 L24 22"},
	['-'] = {32, "M0 58 L32 58"},
	['+'] = {50, "M0 54 L50 54 M25 29 L25 79"},
	['='] = {48, "M0 40 L48 40 M0 68 L48 68"},
	['/'] = {34, "M34 0 L0 100"},
	['('] = {16, "A40 50 40 68 128 232"},
	[')'] = {16, "A-24 50 40 68 52 -52"},
	['%'] = {80, "M68 0 L12 100 U A14 18 15 18 0 360 U A66 82 15 18 0 360"},
	['*'] = {38, "M0 42 L38 88 M38 42 L0 88"},
	['A'] = {70, "M0 100 L35 0 L70 100 M11 70 L59 70"},
	['B'] = {57, "M0 47 A28 23 24 23 -90 90 L0 0 L0 100 A30 73 27 27 -90 90"},
	['C'] = {70, "A43 50 43 50 50 310"},
	['D'] = {68, "M0 0 L0 100 A24 50 44 50 -90 90 L0 0"},
	['E'] = {50, "M50 0 L0 0 L0 100 L50 100 M0 48 L44 48"},
	['F'] = {48, "M48 0 L0 0 L0 100 M0 50 L42 50"},
	['G'] = {78, "A42 50 42 50 50 320 L76 55 L48 55"},
	['H'] = {62, "M0 0 L0 100 M62 0 L62 100 M0 48 L62 48"},
	['I'] = {0, "M0 0 L0 100"},
	['J'] = {42, "M42 0 A20 76 22 24 0 -155"},
	['K'] = {58, "M0 0 L0 100 M54 0 L0 60 M20 42 L58 100"},
	['L'] = {46, "M0 0 L0 100 L46 100"},
	['M'] = {80, "M0 100 L2 0 L40 76 L78 0 L80 100"},
	['N'] = {64, "M0 100 L0 0 L64 100 L64 0"},
	['O'] = {82, "A41 50 41 50 0 360"},
	['P'] = {55, "M0 100 L0 0 A27 28 28 28 90 -90 L0 56"},
	['Q'] = {82, "A41 50 41 50 0 360 M50 70 L80 104"},
	['R'] = {57, "M0 100 L0 0 A27 27 28 27 90 -90 L0 54 M28 54 L57 100"},
	['S'] = {56, "A28 24 26 24 32 255 A28 75 28 25 72 -150"},
	['T'] = {64, "M0 0 L64 0 M32 0 L32 100"},
	['U'] = {62, "M0 0 A31 68 31 32 180 360 L62 0"},
	['V'] = {68, "M0 0 L34 100 L68 0"},
	['W'] = {104, "M0 0 L25 100 L52 8 L79 100 L104 0"},
	['X'] = {62, "M0 0 L62 100 M62 0 L0 100"},
	['Y'] = {64, "M0 0 L32 56 L64 0 M32 56 L32 100"},
	['Z'] = {58, "M2 0 L58 0 L0 100 L58 100"},
	['d'] = {48, "M48 0 L48 100 U A24 69 24 31 0 360"},
	['h'] = {46, "M0 0 L0 100 U A23 61 23 23 180 0 L46 100"},
	['m'] = {76, "M0 38 L0 100 U A19 57 19 19 180 0 L38 100 U A57 57 19 19 180 0 L76 100"},
	[0] = {46, "M0 0 L46 0 L46 100 L0 100 L0 0"},
};

#define UNIT ((1 - 2 * GLYPH_PEN_RADIUS) / 100)
#define BEARING (GLYPH_PEN_RADIUS + 0.055F)

struct pen {
	struct stroke strokes[GLYPH_STROKES_MAX];
	size_t count;
	struct spot at;
	bool down;
};

static void pen_to(struct pen *pen, float x, float y)
{
	struct spot to = {x * UNIT + BEARING, y * UNIT + GLYPH_PEN_RADIUS};
	struct spot step = {to.x - pen->at.x, to.y - pen->at.y};
	float length = hypotf(step.x, step.y);

	if (pen->down && length > 1e-5F) {
		assert(pen->count < GLYPH_STROKES_MAX);
		pen->strokes[pen->count++] =
			(struct stroke){pen->at, {step.x / length, step.y / length}, length};
	}
	pen->at = to;
	pen->down = true;
}

static void pen_arc(struct pen *pen, const float *numbers)
{
	float sweep = numbers[5] - numbers[4];
	int steps = (int)ceilf(fabsf(sweep) * sqrtf(greater(numbers[2], numbers[3])) / 54);

	for (int i = 0; i <= steps; i++) {
		float angle = (numbers[4] + sweep * (float)i / (float)steps) * (float)(M_PI / 180);

		pen_to(pen, numbers[0] + numbers[2] * cosf(angle),
		       numbers[1] - numbers[3] * sinf(angle));
	}
}

static void trace(struct glyph *glyph, const struct design *design)
{
	struct pen pen = {0};

	for (const char *path = design->path; *path;) {
		char command = *path++;
		float numbers[6];

		for (size_t i = 0; i < 6; i++) {
			char *end;
			numbers[i] = (float)strtol(path, &end, 10);
			path = end;
		}
		pen.down &= command != 'M' && command != 'U';
		if (command == 'A')
			pen_arc(&pen, numbers);
		else if (command == 'M' || command == 'L')
			pen_to(&pen, numbers[0], numbers[1]);
	}
	glyph->advance = (float)design->width * UNIT + 2 * BEARING;
	glyph->count = pen.count;
	glyph->strokes = memory_copy(pen.strokes, (pen.count + 1) * sizeof(struct stroke));
}

static struct glyph glyphs[ARRAY_LENGTH(designs)];
static atomic_bool traced;

static void trace_all(void)
{
	for (size_t i = 0; i < ARRAY_LENGTH(designs); i++)
		if (designs[i].path)
			trace(&glyphs[i], &designs[i]);
	traced = true;
}

const struct glyph *glyph_of(char character)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	unsigned index = (unsigned char)character;

	if (!traced)
		pthread_once(&once, trace_all);
	return &glyphs[index < ARRAY_LENGTH(designs) && designs[index].path ? index : 0];
}

float glyphs_width(const char *text)
{
	float width = 0;

	for (; *text; text++)
		width += glyph_of(*text)->advance;
	return width;
}

void glyphs_spell(char *out, const char *text)
{
	/* Latin-1's letters, U+00C0 on, without their accents. */
	static const char bare[] =
		"AAAAAAACEEEEIIIIDNOOOOO*OUUUUYPSAAAAAAACEEEEIIIIDNOOOOO/OUUUUYPY";

	for (size_t i = 0; text[i]; i++) {
		unsigned char byte = (unsigned char)text[i];

		if (byte == 0xc3 && text[i + 1]) {
			*out++ = bare[text[++i] & 0x3f];
			if ((unsigned char)text[i] == 0x9f)
				*out++ = 'S';
		} else if (byte >= 'a' && byte <= 'z') {
			*out++ = (char)(byte - 'a' + 'A');
		} else if ((byte & 0xc0) != 0x80) {
			*out++ = (char)(byte < ' ' && byte != '\n' ? ' ' : byte);
		}
	}
	*out = '\0';
}
