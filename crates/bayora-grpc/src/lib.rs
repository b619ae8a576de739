//! The gRPC API of `proto/bayora/v1`: its types, its client and its server.

mod convert;
mod server;

pub use server::{Limits, ServeError, Server, ServerOptions, Tls};

/// The messages and the client. A test keeps them equal to what the proto files give.
#[allow(missing_docs, unreachable_pub, clippy::all, reason = "generated")]
#[rustfmt::skip]
pub mod v1 {
    include!("generated/bayora.v1.rs");
}
