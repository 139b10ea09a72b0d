EXTRA_DIST += quickstart .ci .clang-format .clang-tidy ruff.toml debian docs \
	$(addprefix build-aux/,build-tree debian-13 lint lint-layout loaded-libraries loaded-packages \
		pack-portable run-tests steps.sh sysroot) \
	tests/compat tests/release tests/threads

# Self-contained tarballs, in portable/, each from a tree of its own.
portable: portable-x86_64 portable-aarch64
portable-x86_64 portable-aarch64: portable-%:
	$(MKDIR_P) portable
	env -u MAKEFLAGS -u MAKELEVEL $(srcdir)/build-aux/build-tree $*
	env -u MAKEFLAGS -u MAKELEVEL $(srcdir)/build-aux/pack-portable \
		$(srcdir)/build-$* portable/$(distdir)-$*.tar.gz

# Debian packages, in debs/, from the source as it would be released. -g1 compiles sooner, and is
# enough for a backtrace.
debs:
	flock debs.lock $(MAKE) debs/stamp

debs/stamp: $(wildcard $(srcdir)/debian/* $(srcdir)/client/python/ooze/*.py) \
		$(filter-out tests/% $(srcdir)/tests/% docs client/python/ooze,$(DISTFILES))
	rm -rf debs && mkdir debs
	$(MAKE) distdir distdir=debs/source
	cd debs/source && env -u MAKEFLAGS -u MAKELEVEL DEB_BUILD_OPTIONS="nocheck parallel=$$(nproc)" \
		DEB_CFLAGS_APPEND=-g1 dpkg-buildpackage --build=binary --no-sign
	rm -rf debs/source
	touch $@

# For "make installcheck", and so for "make distcheck".
DEMO_PICTURE = installed-demo.png
CLEANFILES += installed-demo.png
installcheck-local:
	$(srcdir)/tests/release/play-demo '$(bindir)' '$(DEMO_PICTURE)'

clean-local: clean-packages
clean-packages:
	rm -rf debs debs.lock portable

.PHONY: debs portable portable-x86_64 portable-aarch64 clean-packages
