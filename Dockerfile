FROM debian:bookworm-slim AS build
WORKDIR /src
COPY scripts/setup scripts/
RUN scripts/setup build
COPY . .
RUN scripts/build && strip build/bin/tactus

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      libcpp-httplib0.11 libfmt9 libprometheus-cpp-core1.0 libprotobuf-lite32 libsodium23 libspdlog1.10 \
      libtomlplusplus3 libzstd1 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/build/bin/tactus /usr/local/bin/tactus

USER 65532:65532
# The server listens on every address, so it starts only with --key-file or --open.
ENV TACTUS_LISTEN=0.0.0.0:7777 TACTUS_ADMIN=0.0.0.0:9777
EXPOSE 7777/udp 9777/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["tactus", "health"]
ENTRYPOINT ["tactus"]
CMD ["serve"]
