<?xml version="1.0" encoding="UTF-8"?>
<!--
  The part of wlroots' layer-shell protocol, version 2, that ooze-window speaks. A message's place
  in its interface is its opcode, so those before the last one in use are listed too.
-->
<protocol name="layer_shell">
  <interface name="zwlr_layer_shell_v1" version="2">
    <request name="get_layer_surface">
      <arg name="id" type="new_id" interface="zwlr_layer_surface_v1"/>
      <arg name="surface" type="object" interface="wl_surface"/>
      <arg name="output" type="object" interface="wl_output" allow-null="true"/>
      <arg name="layer" type="uint"/>
      <arg name="name" type="string"/>
    </request>
    <enum name="layer">
      <entry name="top" value="2"/>
      <entry name="overlay" value="3" summary="the only layer above full-screen windows"/>
    </enum>
  </interface>

  <interface name="zwlr_layer_surface_v1" version="2">
    <request name="set_size">
      <arg name="width" type="uint"/>
      <arg name="height" type="uint"/>
    </request>
    <request name="set_anchor">
      <arg name="edges" type="uint"/>
    </request>
    <request name="set_exclusive_zone">
      <arg name="size" type="int" summary="-1 reaches beneath panels"/>
    </request>
    <request name="set_margin">
      <arg name="top" type="int"/>
      <arg name="right" type="int"/>
      <arg name="bottom" type="int"/>
      <arg name="left" type="int"/>
    </request>
    <request name="set_keyboard_interactivity">
      <arg name="mode" type="uint" summary="0, the default, never takes the focus"/>
    </request>
    <request name="get_popup">
      <arg name="popup" type="object" interface="xdg_popup"/>
    </request>
    <request name="ack_configure">
      <arg name="serial" type="uint"/>
    </request>
    <request name="destroy" type="destructor"/>
    <request name="set_layer" since="2">
      <arg name="layer" type="uint"/>
    </request>
    <event name="configure">
      <arg name="serial" type="uint"/>
      <arg name="width" type="uint"/>
      <arg name="height" type="uint"/>
    </event>
    <event name="closed"/>
    <enum name="anchor">
      <entry name="all" value="15" summary="a bit for each of the four edges"/>
    </enum>
  </interface>
</protocol>
