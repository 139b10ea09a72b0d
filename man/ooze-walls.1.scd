ooze-walls(1)

# NAME

ooze-walls - print the walls of a Tiled or Universal VTT map

# SYNOPSIS

*ooze-walls* _FILE_ [*--layer* _NAME_]... [*--solid* _NAME_]... [*--split*]

# DESCRIPTION

*ooze-walls* prints a row of _x1 y1 x2 y2_ for each wall of a map, in the
map's own pixels. A note says where the map's picture begins, if not at 0,0.
*oozectl wall load* reads such rows, and runs *ooze-walls*
by itself when it is given a map.

From a Tiled map of any orientation, it takes the outlines of objects
and the collision shapes of tiles. From a Universal VTT map it takes the walls,
the objects that block sight, and the closed doors.

# OPTIONS

Every visible layer is taken, unless some are named. Then only those that
are named are, hidden or not. A name matches in any letter case.

*--layer* _NAME_
	Take this layer, or all the layers of this group. A Universal VTT map has
	the layers *walls*, *objects* and *doors*.

*--solid* _NAME_
	Take this tile layer, with each cell that has a tile as a block.

*--split*
	Print a table for *oozectl wall load --split*, which also has the names of
	objects and doors, the open doors, and the named points.

# EXIT STATUS

*0* if it found walls. Otherwise *2*, with the file and the cause on standard
error, and no rows.

# SEE ALSO

*oozectl*(1)
