ooze-walls(1)

# NAME

ooze-walls - print the walls of a Tiled or Universal VTT map

# SYNOPSIS

*ooze-walls* _FILE_ [*--layer* _NAME_]... [*--solid* _NAME_]...

# DESCRIPTION

*ooze-walls* prints a row of _x1 y1 x2 y2_ for each wall of a map, in the pixels
of the map's picture. *oozectl wall load* reads such rows, and runs *ooze-walls*
by itself when it is given a map.

From an orthogonal Tiled map, in XML or JSON, it takes the outlines of objects
and the collision shapes of tiles. From a Universal VTT map it takes the walls,
the objects that block sight, and the closed doors.

# OPTIONS

With neither option, every visible layer is taken. With either, only those that
are named are, hidden or not. A name matches in any letter case.

*--layer* _NAME_
	Take this layer, or all the layers of this group. A Universal VTT map has
	the layers *walls*, *objects* and *doors*.

*--solid* _NAME_
	Take this tile layer, with each cell that has a tile as a block.

# EXIT STATUS

*0* if it found walls. Otherwise *2*, with the file and the cause on standard
error, and no rows.

# SEE ALSO

*oozectl*(1)
