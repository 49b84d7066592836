# From the repository's root: docker build -f scripts/deploy/Dockerfile -t instep-server .

FROM gcc:16 AS build
RUN curl -fsSL "https://github.com/Kitware/CMake/releases/download/v4.4.4/cmake-4.4.4-linux-$(uname -m).tar.gz" | \
    tar -xz --strip-components=1 -C /usr/local
WORKDIR /instep
COPY scripts/setup scripts/
COPY scripts/packages scripts/packages
RUN scripts/setup build
COPY . .
RUN cmake --preset release -DINSTEP_BUILD_TESTS=OFF -DINSTEP_BUILD_WINDOW=OFF && \
    cmake --build build/release --target instep-server

FROM debian:13-slim
COPY --from=build /instep/build/release/bin/instep-server /usr/local/bin/
RUN install -d -o 65532 -g 65532 /data
WORKDIR /data
USER 65532:65532
EXPOSE 7777/tcp 7777/udp 9464
# The server is process 1, so that SIGTERM reaches it and it drains.
ENTRYPOINT ["instep-server", "--listen", "[::]:7777", "--metrics", "[::]:9464", "--log-format", "json"]
