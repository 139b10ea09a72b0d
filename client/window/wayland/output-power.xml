<?xml version="1.0" encoding="UTF-8"?>
<!-- The part of wlroots' output power management protocol that ooze-window speaks. -->
<protocol name="output_power">
  <interface name="zwlr_output_power_manager_v1" version="1">
    <request name="get_output_power">
      <arg name="id" type="new_id" interface="zwlr_output_power_v1"/>
      <arg name="output" type="object" interface="wl_output"/>
    </request>
  </interface>

  <interface name="zwlr_output_power_v1" version="1">
    <request name="set_mode">
      <arg name="mode" type="uint"/>
    </request>
    <!-- The destructor. It is not marked as one, so that the proxy stays to get its event. -->
    <request name="release"/>
    <event name="mode">
      <arg name="on" type="uint"/>
    </event>
    <event name="failed"/>
  </interface>
</protocol>
