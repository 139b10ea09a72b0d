/*
 * Pango, with the cairo and fontconfig beneath it. They would more than double the daemon's
 * memory, so they are loaded for the first words, and an overlay without words never pays.
 */
#pragma once

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>
#include <pango/pangofc-fontmap.h>
#include <stdbool.h>

#include "daemon/render/text/block.h"

#define PANGO_FUNCTIONS(X)                                                                         \
	X(FcCharSetHasChar)                                                                        \
	X(FcCharSetCreate)                                                                         \
	X(FcCharSetMerge)                                                                          \
	X(FcCharSetDestroy)                                                                        \
	X(FcConfigAppFontAddDir)                                                                   \
	X(FcConfigAppFontAddFile)                                                                  \
	X(FcConfigDestroy)                                                                         \
	X(FcConfigSetCurrent)                                                                      \
	X(FcInitLoadConfigAndFonts)                                                                \
	X(FcPatternAddWeak)                                                                        \
	X(FcPatternRemove)                                                                         \
	X(FcConfigGetFonts)                                                                        \
	X(FcPatternGetCharSet)                                                                     \
	X(FcPatternGetString)                                                                      \
	X(cairo_create)                                                                            \
	X(cairo_destroy)                                                                           \
	X(cairo_font_face_destroy)                                                                 \
	X(cairo_scaled_font_create)                                                                \
	X(cairo_scaled_font_destroy)                                                               \
	X(cairo_user_font_face_create)                                                             \
	X(cairo_font_options_create)                                                               \
	X(cairo_font_options_destroy)                                                              \
	X(cairo_font_options_set_antialias)                                                        \
	X(cairo_font_options_set_hint_style)                                                       \
	X(cairo_image_surface_create_for_data)                                                     \
	X(cairo_move_to)                                                                           \
	X(cairo_scale)                                                                             \
	X(cairo_set_source_rgb)                                                                    \
	X(cairo_surface_destroy)                                                                   \
	X(g_free)                                                                                  \
	X(g_object_unref)                                                                          \
	X(g_unichar_isgraph)                                                                       \
	X(g_unichar_isspace)                                                                       \
	X(g_utf8_find_next_char)                                                                   \
	X(g_utf8_get_char)                                                                         \
	X(pango_attr_list_from_string)                                                             \
	X(pango_attr_list_unref)                                                                   \
	X(pango_cairo_context_set_font_options)                                                    \
	X(pango_cairo_font_map_new)                                                                \
	X(pango_cairo_show_layout_line)                                                            \
	X(pango_cairo_show_glyph_string)                                                           \
	X(pango_extents_to_pixels)                                                                 \
	X(pango_fc_font_map_set_default_substitute)                                                \
	X(pango_font_describe_with_absolute_size)                                                  \
	X(pango_font_description_to_string)                                                        \
	X(pango_font_get_glyph_extents)                                                            \
	X(pango_font_description_free)                                                             \
	X(pango_font_description_from_string)                                                      \
	X(pango_font_description_get_set_fields)                                                   \
	X(pango_font_description_set_absolute_size)                                                \
	X(pango_font_description_set_family)                                                       \
	X(pango_font_map_create_context)                                                           \
	X(pango_layout_get_iter)                                                                   \
	X(pango_layout_get_pixel_extents)                                                          \
	X(pango_layout_iter_free)                                                                  \
	X(pango_layout_iter_get_baseline)                                                          \
	X(pango_layout_iter_get_line_readonly)                                                     \
	X(pango_layout_iter_next_line)                                                             \
	X(pango_layout_line_get_pixel_extents)                                                     \
	X(pango_layout_new)                                                                        \
	X(pango_layout_set_attributes)                                                             \
	X(pango_layout_set_ellipsize)                                                              \
	X(pango_layout_set_font_description)                                                       \
	X(pango_layout_set_height)                                                                 \
	X(pango_layout_set_text)                                                                   \
	X(pango_layout_set_width)                                                                  \
	X(pango_layout_set_wrap)

#define PANGO_MEMBER(name) __typeof__(name) *name;

extern struct pango {
	PANGO_FUNCTIONS(PANGO_MEMBER)
} pango;

/* Fills in `pango`, or returns false. The library is never unloaded. */
bool pango_load(void);

/* For drawing on a paper in the screen's lengths, in the style's colour but opaque. */
cairo_t *pango_open_paper(const struct block_paper *paper, const struct block_style *style);
