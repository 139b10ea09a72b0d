nobase_dist_pkgdata_SCRIPTS = \
	recipes/cabinet/cabinet \
	recipes/kiosk/kiosk \
	recipes/marquee/marquee \
	recipes/pay-to-play/pay-to-play \
	recipes/sounds/sounds

nobase_dist_pkgdata_DATA = \
	recipes/allowance/allowance.conf \
	recipes/escape-room/escape-room.conf \
	recipes/kiosk/attract.conf \
	recipes/kiosk/attract/1-mountains.svg \
	recipes/kiosk/attract/2-sea.svg \
	recipes/kiosk/attract/3-planet.svg \
	recipes/kiosk/attract/hand.png \
	recipes/kiosk/kiosk.conf \
	recipes/kiosk/logo.png \
	recipes/kiosk/opening-hours.conf \
	recipes/marquee/marquee.conf \
	recipes/marquee/marquee.py \
	recipes/pay-to-play/mame/ooze/init.lua \
	recipes/pay-to-play/mame/ooze/plugin.json \
	recipes/pay-to-play/pay-to-play-batocera.conf \
	recipes/pay-to-play/pay-to-play.conf \
	recipes/price-list/price-list.conf \
	recipes/sounds/sounds.conf

nobase_pkgdata_DATA = recipes/sounds/ooze-sounds.service

recipes/sounds/ooze-sounds.service: recipes/sounds/ooze-sounds.service.in Makefile
	$(fill_in_folders)

EXTRA_DIST += recipes/sounds/ooze-sounds.service.in
CLEANFILES += $(nobase_pkgdata_DATA)
