# From the repository's root: docker build -f deploy/Dockerfile -t bayora .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock ./
COPY crates crates
RUN cargo build --release --locked --package bayora-cli

FROM debian:bookworm-slim
COPY --from=build /src/target/release/bayora /usr/local/bin/bayora
USER 65532:65532
EXPOSE 50051 9090
ENTRYPOINT ["bayora"]
CMD ["serve", "--listen", "0.0.0.0:50051", "--metrics", "0.0.0.0:9090"]
