nobase_dist_pkgdata_SCRIPTS = \
	recipes/cabinet/cabinet \
	recipes/kiosk/kiosk \
	recipes/pay-to-play/pay-to-play

nobase_dist_pkgdata_DATA = \
	recipes/pay-to-play/mame/ooze/init.lua \
	recipes/pay-to-play/mame/ooze/plugin.json \
	recipes/pay-to-play/pay-to-play-batocera.conf \
	recipes/pay-to-play/pay-to-play.conf
