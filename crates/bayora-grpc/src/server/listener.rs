//! The socket that the server listens on.

use std::io;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use rustix::fs::Mode;
use tokio::net::{TcpListener, UnixListener};
use tokio_stream::wrappers::UnixListenerStream;
use tonic::transport::server::{Router, TcpIncoming};

use super::ServeError;

pub(super) struct Listener {
    address: String,
    socket: Socket,
}

enum Socket {
    Tcp(TcpListener),
    Unix(UnixListener, SocketFile),
}

/// Removes the socket's file when dropped.
struct SocketFile(PathBuf);

impl Drop for SocketFile {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

impl Listener {
    pub(super) async fn bind(address: &str, may_leave_loopback: bool) -> Result<Self, ServeError> {
        let failed = |cause| ServeError::Listen(address.to_owned(), cause);
        if let Some(path) = address.strip_prefix("unix://").or(address.strip_prefix("unix:")) {
            let path = std::path::absolute(path).map_err(failed)?;
            let listener = bind_for_owner(&path).map_err(failed)?;
            return Ok(Self {
                address: format!("unix://{}", path.display()),
                socket: Socket::Unix(listener, SocketFile(path)),
            });
        }
        let candidates: Vec<_> = tokio::net::lookup_host(address).await.map_err(failed)?.collect();
        if !may_leave_loopback && candidates.iter().any(|candidate| !candidate.ip().is_loopback()) {
            return Err(ServeError::Unauthenticated(address.to_owned()));
        }
        let listener = TcpListener::bind(&candidates[..]).await.map_err(failed)?;
        Ok(Self { address: listener.local_addr().map_err(failed)?.to_string(), socket: Socket::Tcp(listener) })
    }

    pub(super) fn address(&self) -> &str {
        &self.address
    }

    pub(super) async fn serve(
        self,
        router: Router,
        stop: impl Future<Output = ()>,
    ) -> Result<(), tonic::transport::Error> {
        match self.socket {
            Socket::Tcp(listener) => {
                router.serve_with_incoming_shutdown(TcpIncoming::from(listener).with_nodelay(Some(true)), stop).await
            }
            Socket::Unix(listener, _file) => {
                router.serve_with_incoming_shutdown(UnixListenerStream::new(listener), stop).await
            }
        }
    }
}

/// A socket that a dead server left behind is replaced. Any other file stays.
fn bind_for_owner(path: &Path) -> io::Result<UnixListener> {
    let is_socket = path.symlink_metadata().is_ok_and(|metadata| metadata.file_type().is_socket());
    if is_socket
        && std::os::unix::net::UnixStream::connect(path)
            .is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused)
    {
        std::fs::remove_file(path)?;
    }
    // Changing the mode afterwards would leave a moment in which others could connect.
    let usual = rustix::process::umask(Mode::RWXG | Mode::RWXO);
    let listener = UnixListener::bind(path);
    rustix::process::umask(usual);
    listener
}
