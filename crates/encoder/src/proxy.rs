//! Which proxy a request goes through, by curl's conventions.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use ureq::http::Uri;
use url::Host;

use crate::error::Error;

/// A URL's host, with an address in any of its spellings as an address.
enum Target {
    Name(String),
    Address(IpAddr),
}

impl Target {
    fn of(url: &Uri) -> Self {
        let host = url.host().unwrap_or_default().trim_end_matches('.');
        match Host::parse(host) {
            Ok(Host::Ipv4(address)) => Self::Address(address.into()),
            Ok(Host::Ipv6(address)) => Self::Address(address.to_canonical()),
            _ => Self::Name(host.to_ascii_lowercase()),
        }
    }

    /// Whether one entry of `NO_PROXY` covers it.
    fn is_covered_by(&self, entry: &str) -> bool {
        match self {
            _ if entry == "*" => true,
            Self::Name(name) => {
                let domain = entry.trim_start_matches("*.").trim_matches('.').to_ascii_lowercase();
                !domain.is_empty()
                    && name.strip_suffix(&domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            }
            Self::Address(address) => {
                let entry = entry.replace(['[', ']'], "");
                let range = entry.parse::<IpNet>().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from));
                range.is_ok_and(|range| range.contains(address))
            }
        }
    }
}

/// Whether a URL names this machine. Servers announce themselves at 0.0.0.0, which does too.
pub fn is_loopback(url: &Uri) -> bool {
    match Target::of(url) {
        Target::Name(name) => name == "localhost" || name.ends_with(".localhost"),
        Target::Address(address) => address.is_loopback() || address.is_unspecified(),
    }
}

/// The proxy that the environment names for a URL. One that can't be used is an error, never a direct connection.
pub fn proxy_for(url: &Uri) -> Result<Option<Proxy>, Error> {
    choose(url, |name| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()))
}

fn choose(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>, Error> {
    let first = |names: &[&'static str]| {
        names.iter().find_map(|&name| Some((name, variable(name).filter(|it| !it.trim().is_empty())?)))
    };
    let target = Target::of(url);
    let is_exempt = first(&["no_proxy", "NO_PROXY"]).is_some_and(|(_, list)| {
        list.split(|c: char| c == ',' || c.is_whitespace()).any(|entry| target.is_covered_by(entry))
    });
    if is_exempt || is_loopback(url) {
        return Ok(None);
    }
    // `HTTP_PROXY` is not read, because a web server sets it from a request's `Proxy` header.
    let named = match url.scheme_str() {
        Some("https") => first(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]),
        _ => first(&["http_proxy", "all_proxy", "ALL_PROXY"]),
    };
    // The value may hold a password, so the message does not repeat it.
    let unusable = |name| {
        Error(format!(
            "{name} names no proxy that can be used; write it like http://proxy.example:3128, with http, https, \
             socks4, socks4a, socks5 or socks5h"
        ))
    };
    named.map(|(name, value)| parse(value.trim()).ok_or_else(|| unusable(name))).transpose()
}

/// As in curl, the scheme is `http` unless it is given, and the port is 1080, or 443 with `https`.
fn parse(value: &str) -> Option<Proxy> {
    let (scheme, rest) = value.split_once("://").unwrap_or(("http", value));
    let url: Uri = format!("{scheme}://{rest}").parse().ok()?;
    let (authority, host) = (url.authority()?, url.host().filter(|host| !host.is_empty())?);
    let port = match authority.port_u16() {
        // A slash in a password would make a host of the user's name.
        _ if url.path().contains('@') => return None,
        Some(_) => "",
        None if !authority.as_str().ends_with(host) => return None,
        None if scheme.eq_ignore_ascii_case("https") => ":443",
        None => ":1080",
    };
    Proxy::new(&format!("{scheme}://{authority}{port}")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(url: &str, variables: &[(&str, &str)]) -> String {
        let variable = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        match choose(&url.parse().unwrap(), variable) {
            Ok(Some(proxy)) => format!("{} {}:{}", proxy.protocol(), proxy.host(), proxy.port()),
            Ok(None) => "direct".to_owned(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_scheme_has_its_own_variable_and_then_all_proxy() {
        let both = |variables| ["http://llm.example", "https://llm.example"].map(|url| route(url, variables));
        assert_eq!(both(&[("HTTPS_PROXY", "a.example:1")]), ["direct", "HTTP a.example:1"]);
        assert_eq!(both(&[("http_proxy", "a.example:1")]), ["HTTP a.example:1", "direct"]);
        assert_eq!(both(&[("HTTP_PROXY", "a.example:1")]), ["direct", "direct"]);
        assert_eq!(
            both(&[
                ("ALL_PROXY", "socks5h://all.example"),
                ("HTTPS_PROXY", "upper.example:1"),
                ("https_proxy", "https://ada:s3cret@lower.example/"),
                ("http_proxy", ""),
            ]),
            ["SOCKS5h all.example:1080", "HTTPS lower.example:443"]
        );
    }

    #[test]
    fn no_proxy_takes_domains_addresses_and_ranges() {
        let list =
            "one.example, .Two.example.  *.three.example,10.0.0.0/8 , 192.0.2.7,2001:db8::/32,,[fd00::1]";
        let is_direct = |host: &str| {
            route(&format!("http://{host}:81/v1"), &[("all_proxy", "p.example"), ("NO_PROXY", list)])
                == "direct"
        };
        for host in "one.example a.one.example ONE.example. two.example a.three.example 10.200.0.1 192.0.2.7 \
                     [2001:db8::9] [fd00::1]"
            .split_whitespace()
        {
            assert!(is_direct(host), "{host}");
        }
        for host in ["none.example", "one.example.test", "11.0.0.1", "192.0.2.70", "[2001:db9::9]"] {
            assert!(!is_direct(host), "{host}");
        }
        let lower_first = [("all_proxy", "p.example"), ("no_proxy", "*"), ("NO_PROXY", "other.example")];
        assert_eq!(route("https://llm.example", &lower_first), "direct");
    }

    #[test]
    fn loopback_never_goes_through_a_proxy() {
        let through = |host: &str| route(&format!("http://{host}:8080"), &[("all_proxy", "p.example:1")]);
        for host in
            "localhost LOCALHOST. llm.localhost 127.0.0.9 127.1 [::1] [::ffff:127.0.0.1] 0.0.0.0".split(' ')
        {
            assert_eq!(through(host), "direct", "{host}");
        }
        assert_eq!(["localhost.example", "127.0.0.1.example"].map(through), ["HTTP p.example:1"; 2]);
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_refused_without_its_password() {
        for value in
            ["ftp://ada:s3cret@p.example", "http://ada:s3cret@p.example:eighty", "ada:1/s3cret@p", "a b"]
        {
            let refusal = route("https://llm.example", &[("HTTPS_PROXY", value), ("ALL_PROXY", "p.example")]);
            assert!(
                refusal.starts_with("HTTPS_PROXY names no proxy") && !refusal.contains("s3cret"),
                "{refusal}"
            );
        }
    }
}
