EXTRA_DIST += quickstart .ci .clang-format .clang-tidy ruff.toml debian docs \
	build-aux/lint build-aux/lint-layout build-aux/run-tests build-aux/steps.sh tests/lint \
	build-aux/build-tree tests/compat tests/release tests/threads tests/cross-aarch64.sh

# Debian packages, in debs/, from the source as it would be released.
debs:
	flock debs.lock $(MAKE) debs/stamp

debs/stamp: $(wildcard $(addprefix $(srcdir)/,debian/* recipes/*/* systemd/*)) daemon/oozed \
		client/oozectl
	rm -rf debs && mkdir debs
	$(MAKE) distdir distdir=debs/source
	cd debs/source && env -u MAKEFLAGS -u MAKELEVEL DEB_BUILD_OPTIONS="nocheck parallel=1" \
		dpkg-buildpackage --build=binary --no-sign
	rm -rf debs/source
	touch $@

clean-local: clean-debs
clean-debs:
	rm -rf debs debs.lock

.PHONY: debs clean-debs
