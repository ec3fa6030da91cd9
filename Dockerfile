# Debian 12 with micromamba.
ARG WEB_BASE=mambaorg/micromamba:2.3.2-debian12-slim

# `--target sdk` stops here: a compiler, and Tactus installed in /usr/local, to build a game's own image with.
FROM debian:bookworm-slim AS sdk
WORKDIR /src
COPY scripts/setup scripts/
RUN scripts/setup build
COPY . .
RUN cmake --preset release -D TACTUS_TESTS=OFF -D TACTUS_WERROR=OFF -D CMAKE_CXX_COMPILER_LAUNCHER= \
 && cmake --build build --parallel "$(nproc)" && cmake --install build --strip && rm -rf build

# The page for browsers.
FROM ${WEB_BASE} AS web
USER root
WORKDIR /src
COPY scripts/setup scripts/
RUN scripts/setup build web
COPY . .
RUN scripts/web && rm -rf build-web web/node_modules && micromamba clean --all --yes

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ca-certificates libcpp-httplib0.11 libcurl4 libfmt9 libhttp-parser2.9 libprometheus-cpp-core1.0 \
      libprotobuf-lite32 libsodium23 libspdlog1.10 libsqlite3-0 libtomlplusplus3 libzstd1 \
      libgnutls30 libnghttp3-3 libngtcp2-9 libngtcp2-crypto-gnutls2 libwslay1 \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o 65532 -g 65532 /data /recordings
COPY --from=sdk /usr/local/bin/tactus /usr/local/bin/tactus
COPY --from=web /src/build/web /usr/share/tactus/web

USER 65532:65532
# The server listens on every address, so it starts only with --key-file or --open.
ENV TACTUS_LISTEN=0.0.0.0:7777 TACTUS_ADMIN=0.0.0.0:9777
EXPOSE 7777/udp 9777/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["tactus", "health"]
ENTRYPOINT ["tactus"]
CMD ["serve"]
