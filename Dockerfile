# The jars are the same on every platform, so they are built once, natively.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mkdir /out && tar -xzf "$(scripts/dist)" -C /out --strip-components=1

FROM eclipse-temurin:25-jre
LABEL org.opencontainers.image.title="Podmuster" org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /out/bin /opt/podmuster/bin
COPY --from=build /out/lib /opt/podmuster/lib
COPY --from=build /out/LICENSE /out/podmuster.cdx.json /opt/podmuster/
RUN ln -s /opt/podmuster/bin/podmuster /usr/local/bin/podmuster && PODMUSTER_WRITE_ARCHIVE=1 podmuster --version
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["podmuster"]
CMD ["serve"]
