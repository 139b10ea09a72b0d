nobase_dist_pkgdata_SCRIPTS = \
	recipes/cabinet/cabinet \
	recipes/kiosk/kiosk \
	recipes/marquee/marquee \
	recipes/pay-to-play/pay-to-play

nobase_dist_pkgdata_DATA = \
	recipes/kiosk/attract.conf \
	recipes/kiosk/attract/1-mountains.svg \
	recipes/kiosk/attract/2-sea.svg \
	recipes/kiosk/attract/3-planet.svg \
	recipes/kiosk/attract/hand.png \
	recipes/kiosk/kiosk.conf \
	recipes/kiosk/logo.png \
	recipes/marquee/marquee.conf \
	recipes/marquee/marquee.py \
	recipes/pay-to-play/mame/ooze/init.lua \
	recipes/pay-to-play/mame/ooze/plugin.json \
	recipes/pay-to-play/pay-to-play-batocera.conf \
	recipes/pay-to-play/pay-to-play.conf
