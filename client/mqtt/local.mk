if HAVE_MQTT
bin_PROGRAMS += client/ooze-mqtt
mqttunitdir = $(unitdir)
mqttunit_DATA = client/mqtt/ooze-mqtt.service
mqttusersdir = $(sysusersdir)
dist_mqttusers_DATA = client/mqtt/ooze-mqtt.conf
if HAVE_SCDOC
man_MANS += man/ooze-mqtt.1
endif
endif

client_ooze_mqtt_SOURCES = \
	client/ctl/output/json.c \
	client/mqtt/book.c client/mqtt/book.h \
	client/mqtt/bridge.c client/mqtt/bridge.h \
	client/mqtt/broker.c client/mqtt/broker.h \
	client/mqtt/discovery.c client/mqtt/discovery.h \
	client/mqtt/log.c client/mqtt/log.h \
	client/mqtt/main.c \
	client/mqtt/record.c client/mqtt/record.h \
	client/mqtt/remote.c client/mqtt/remote.h \
	client/mqtt/settings.c client/mqtt/settings.h \
	client/mqtt/state.c client/mqtt/state.h \
	client/mqtt/table.c client/mqtt/table.h \
	protocol/config-reader.c
client_ooze_mqtt_LDADD = client/libclient.la protocol/libprotocol.la $(MQTT_LIBS) -lm

client/mqtt/ooze-mqtt.service: client/mqtt/ooze-mqtt.service.in Makefile
	$(fill_in_folders)

CLEANFILES += client/mqtt/ooze-mqtt.service
EXTRA_DIST += client/mqtt/ooze-mqtt.service.in man/ooze-mqtt.1.scd
