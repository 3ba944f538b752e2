# From the top of the checkout: docker build --file ops/deploy/Dockerfile --tag barricade .

FROM debian:12 AS build
WORKDIR /src
# The compilers come first, so that a change to the code does not install them again.
COPY ops/shell.sh ops/install-packages ops/
RUN bash -c 'source ops/shell.sh && need "${deb_packages[@]}"'
COPY . .
RUN ops/package

FROM debian:12-slim
COPY --from=build /src/build/package/barricade_*.deb /tmp/
# The user has a fixed number, by which Kubernetes can tell that it is not root.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        /tmp/barricade_*.deb curl tini \
    && groupmod --gid 10001 barricade \
    && usermod --uid 10001 barricade \
    && chgrp --recursive barricade /etc/barricade \
    && rm -r /tmp/barricade_*.deb /var/lib/apt/lists/*
USER 10001:10001

ENV BARRICADE_LISTEN=0.0.0.0:8080 BARRICADE_OPS_LISTEN=0.0.0.0:9464
EXPOSE 8080 9464
# Not /readyz: a node that has lost its database keeps its matches, and must not be replaced.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:${BARRICADE_OPS_LISTEN##*:}/healthz"
# Process 1 ignores the signals that it does not handle, so without tini SIGTERM would not end `migrate`.
ENTRYPOINT ["tini", "--", "barricade"]
CMD ["serve"]
