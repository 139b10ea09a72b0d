AC_PREREQ([2.69])
AC_INIT([ooze], [0.3.0])
AC_CONFIG_SRCDIR([protocol/request.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar dist-xz no-dist-gzip -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_CC
AM_PATH_PYTHON([3.11])
: ${AR_FLAGS=cr}
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl Dates go past 2038 in 32 bits too. No time_t may pass to or from another library, which may have
dnl been built without this; tests/cross/word-size.c compares the structures that could hold one.
AC_CHECK_SIZEOF([long])
AS_IF([test "$ac_cv_sizeof_long" = 4], [AC_DEFINE([_TIME_BITS], [64], [The size of time_t.])])

PKG_CHECK_MODULES([DRM], [libdrm >= 2.4.113])
PKG_CHECK_MODULES([INPUT], [libinput >= 1.14 libudev])
PKG_CHECK_MODULES([EVDEV], [libevdev])
PKG_CHECK_MODULES([UV], [libuv >= 1.34])
PKG_CHECK_MODULES([PIXMAN], [pixman-1])
PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.31])
PKG_CHECK_MODULES([PNG], [libpng zlib])
PKG_CHECK_MODULES([LZ4], [liblz4])
dnl Only the headers of these are used: common/image-file loads each library at its first use.
PKG_CHECK_MODULES([DECODER], [libjpeg libwebpdemux librsvg-2.0 >= 2.52 lcms2])
AC_CHECK_HEADER([gif_lib.h], [], [AC_MSG_ERROR([the headers of giflib were not found])])
AC_CHECK_HEADER([bsd/sys/tree.h], [], [AC_MSG_ERROR([the headers of libbsd were not found])])

dnl OOZE_OPTIONAL(name, PREFIX, modules, what it gives)
AC_DEFUN([OOZE_OPTIONAL], [
	AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [build without $4])], [], [with_$1=auto])
	AS_IF([test "$with_$1" != no],
		[PKG_CHECK_MODULES([$2], [$3], [with_$1=yes],
			[AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([$3 was not found])])
			 with_$1=no])])
	AS_IF([test "$with_$1" = yes], [AC_DEFINE([HAVE_$2], [1], [Built with $4.])])
	AM_CONDITIONAL([HAVE_$2], [test "$with_$1" = yes])
])
OOZE_OPTIONAL([pango], [PANGO], [pangocairo >= 1.50 fontconfig], [words in installed fonts])
OOZE_OPTIONAL([systemd], [SYSTEMD], [libsystemd], [readiness, watchdog and socket activation])
OOZE_OPTIONAL([check], [CHECK], [check >= 0.15], [the unit tests])

OOZE_OPTIONAL([window], [WINDOW],
	[wayland-client >= 1.20 wayland-protocols xcb xcb-shm xcb-shape xcb-xfixes xcb-randr xcb-xinput],
	[ooze-window, for Wayland and X11])
PKG_CHECK_VAR([WAYLAND_PROTOCOLS], [wayland-protocols], [pkgdatadir])
AC_PATH_PROG([WAYLAND_SCANNER], [wayland-scanner], [wayland-scanner])

OOZE_OPTIONAL([mqtt], [MQTT], [libmosquitto >= 2.0 libcjson >= 1.7.13], [ooze-mqtt, for a fleet])

AC_PATH_PROG([SCDOC], [scdoc])
AM_CONDITIONAL([HAVE_SCDOC], [test -n "$SCDOC"])

dnl OOZE_FLAGS(VARIABLE, flags): append those that the compiler takes.
AC_DEFUN([OOZE_FLAGS], [
	saved_cflags=$CFLAGS
	for flag in $2; do
		AC_MSG_CHECKING([whether $CC takes $flag])
		CFLAGS="$saved_cflags -Werror $flag"
		AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int unused;])],
			[AC_MSG_RESULT([yes]); $1="$$1 $flag"], [AC_MSG_RESULT([no])])
	done
	CFLAGS=$saved_cflags
])
OOZE_FLAGS([WARNING_CFLAGS], [-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition -Wpointer-arith \
	-Wwrite-strings -Wno-unused-parameter -Wno-format-truncation -Wno-psabi])
OOZE_FLAGS([CODE_CFLAGS], [-fvisibility=hidden -fstack-protector-strong -fno-math-errno])
dnl Sight's exact predicates need doubles to be rounded as doubles, which the x87 does not do.
AS_CASE([$host_cpu], [i?86], [CODE_CFLAGS="$CODE_CFLAGS -msse2 -mfpmath=sse"])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])],
	[], [enable_werror=no])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])],
	[], [enable_sanitizers=no])
AS_IF([test "$enable_sanitizers" = yes], [CODE_CFLAGS="$CODE_CFLAGS -fno-omit-frame-pointer \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"])
AM_CONDITIONAL([SANITIZERS], [test "$enable_sanitizers" = yes])
AC_SUBST([WARNING_CFLAGS])
AC_SUBST([CODE_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([

	ooze $VERSION

	prefix            $prefix
	configuration     $sysconfdir/ooze
	fonts (Pango)     $with_pango
	libsystemd        $with_systemd
	ooze-window       $with_window
	ooze-mqtt         $with_mqtt
	unit tests        $with_check
	manual pages      ${SCDOC:-no}
	sanitizers        $enable_sanitizers
])
