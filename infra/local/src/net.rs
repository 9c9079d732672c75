use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use anyhow::{Context, Result};
use tokio::net::{TcpListener, TcpSocket};

const BACKLOG: u32 = 1024;

pub fn listen(address: SocketAddr) -> Result<TcpListener> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // Lets a restart have its port back at once. On Windows it would let two servers share one.
        socket.set_reuseaddr(cfg!(unix) && address.port() != 0)?;
        // Accepted connections inherit this. Without it, an answer written in two parts can wait 40 ms.
        socket.set_nodelay(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    listen().with_context(|| format!("cannot listen on {address}"))
}

/// Raises the limit on open files, often 1,024, as far as is allowed, and says what it has become.
pub fn raise_file_limit() -> Result<usize> {
    const PLENTY: u64 = 1 << 16;
    Ok(rlimit::increase_nofile_limit(PLENTY).context("cannot raise the limit on open files")?.try_into()?)
}

/// Where this machine can connect to a listener, which may be bound to "every address".
pub fn reachable(bound: SocketAddr) -> SocketAddr {
    match bound.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, bound.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, bound.port()).into(),
        _ => bound,
    }
}
