//! Where a request came from, which a proxy that the operator has named may say.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::header;
use axum::http::request::Parts;
use ipnet::IpNet;

use crate::running::Shared;
use crate::user::{COOKIE, header};

/// The sender of a request.
pub(crate) struct Client {
    /// What its failed sign-ins are counted by. An IPv6 address stands for its network, in which anyone has many.
    pub(crate) address: String,
    /// The scheme and host by which it reached the app.
    pub(crate) origin: String,
}

/// The nearest address that is no named proxy's. What stands further left in the header is the client's own claim.
fn beyond(proxies: &[IpNet], peer: IpAddr, forwarded: &str) -> IpAddr {
    let parsed = |it: &str| it.parse().ok().or_else(|| it.parse::<SocketAddr>().ok().map(|it| it.ip()));
    let mut nearest = peer.to_canonical();
    for hop in forwarded.rsplit(',').map_while(|it| parsed(it.trim())) {
        if !proxies.iter().any(|it| it.contains(&nearest)) {
            break;
        }
        nearest = hop.to_canonical();
    }
    nearest
}

impl Client {
    /// A header that sets a cookie which no script can read.
    pub(crate) fn cookie(&self, name: &str, value: &str, attributes: &str) -> String {
        format!(
            "{name}={value}; Path=/; HttpOnly; {attributes}{}",
            if self.origin.starts_with("https:") { "; Secure" } else { "" }
        )
    }

    pub(crate) fn session_cookie(&self, secret: &str) -> String {
        self.cookie(COOKIE, secret, "SameSite=Strict")
    }
}

impl FromRequestParts<Shared> for Client {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Shared) -> Result<Self, Infallible> {
        let (headers, proxies) = (&parts.headers, &app.settings.proxies);
        let peer = parts
            .extensions
            .get::<ConnectInfo<SocketAddr>>()
            .map_or([0; 4].into(), |it| it.ip().to_canonical());
        let forwarded: Vec<&str> =
            headers.get_all("x-forwarded-for").iter().map(|it| it.to_str().unwrap_or("?")).collect();
        let address = beyond(proxies, peer, &forwarded.join(","));
        let is_https = app.settings.https.is_some()
            || header(headers, header::ORIGIN).is_some_and(|it| it.starts_with("https:"))
            || proxies.iter().any(|it| it.contains(&peer))
                && header(headers, "x-forwarded-proto") == Some("https");
        Ok(Self {
            address: IpNet::new_assert(address, if address.is_ipv4() { 32 } else { 64 }).trunc().to_string(),
            origin: format!(
                "http{}://{}",
                if is_https { "s" } else { "" },
                header(headers, header::HOST).unwrap_or("")
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_named_proxy_is_believed_and_only_for_its_own_hop() {
        let of = |peer: &str, forwarded: &str| {
            beyond(&["10.0.0.0/8".parse().unwrap()], peer.parse().unwrap(), forwarded).to_string()
        };
        assert_eq!(of("192.0.2.1", "198.51.100.1"), "192.0.2.1");
        assert_eq!(of("10.0.0.1", "198.51.100.1, 192.0.2.7:4711, 10.0.0.2"), "192.0.2.7");
        assert_eq!(of("10.0.0.1", "unknown"), "10.0.0.1");
    }
}
