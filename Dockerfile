# Any base with glibc, a POSIX shell and coreutils will do. JDK is any image with a JDK 25 in JAVA_HOME.
ARG BASE=debian:13-slim
ARG JDK=eclipse-temurin:25-jdk

# The jars are the same on every platform, so they are built once, natively.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mkdir /out && tar -xzf "$(scripts/dist)" -C /out --strip-components=1

FROM $JDK AS runtime
COPY --from=build /out/bin /opt/podmuster/bin
COPY --from=build /out/lib /opt/podmuster/lib
COPY --from=build /out/LICENSE /out/podmuster.cdx.json /opt/podmuster/
COPY --from=build /out/scripts/prepare-runtime /usr/local/bin/
RUN prepare-runtime /opt/podmuster

FROM $BASE
LABEL org.opencontainers.image.title="Podmuster" org.opencontainers.image.licenses="Apache-2.0"
COPY --from=runtime /opt/podmuster /opt/podmuster
ENV PATH=/opt/podmuster/bin:/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["podmuster"]
CMD ["serve"]
