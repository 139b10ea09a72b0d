nobase_dist_pkgdata_SCRIPTS = \
	recipes/cabinet/cabinet \
	recipes/kiosk/kiosk \
	recipes/pay-to-play/pay-to-play

nobase_dist_pkgdata_DATA = \
	recipes/pay-to-play/ooze-pay-to-play.service \
	recipes/pay-to-play/pay-to-play-batocera.conf \
	recipes/pay-to-play/pay-to-play.conf
